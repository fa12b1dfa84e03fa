// What both pages offer: the rules on one screen, and the reader's preferences.

import { h } from "../core/dom.js";
import { device } from "../core/memory.js";
import { openDialog, tellRefusal } from "../core/page.js";
import { LANGUAGES, language, loadWords, t, term } from "../core/words.js";
import { select, toggle } from "../parts/controls.js";

const STEPS = ["tell", "play", "vote", "score"];

/** A game has words of its own only where it differs from classic. */
export function rules(ruleset = "classic") {
  const say = (/** @type {string} */ part) => term(`rules.${ruleset}`, part, term("rules", part));
  const steps = STEPS.map((step) => h("li", null, h("b", null, say(step)), say(`${step}_how`)));
  return [h("ol.rules", null, steps), h("p.aside", null, say("more"))];
}

/** @param {string} [ruleset] */
export const openRules = (ruleset = "classic") =>
  openDialog({
    title: () => `${t("how_to_play")} · ${term("ruleset", ruleset)}`,
    body: () => rules(ruleset),
  });

export function preferences() {
  const speak = (/** @type {string} */ chosen) => {
    device.set("language", chosen);
    return loadWords().catch(tellRefusal);
  };
  const themes = [
    ["", t("theme.auto")],
    ["light", t("theme.light")],
    ["dark", t("theme.dark")],
  ];
  return h(
    "div.row.preferences",
    null,
    select(t("language"), language, Object.entries(LANGUAGES), speak),
    select(t("theme"), device.get("theme", ""), themes, (theme) => device.set("theme", theme)),
    toggle(t("chime"), device.get("chime", false), (on) => device.set("chime", on)),
  );
}
