// What both pages offer: the rules on one screen, and the reader's preferences.

import { h } from "../core/dom.js";
import { device } from "../core/memory.js";
import { openDialog, tellRefusal } from "../core/page.js";
import { LANGUAGES, language, loadWords, t } from "../core/words.js";
import { select, toggle } from "../parts/controls.js";

const STEPS = /** @type {const} */ (["tell", "play", "vote", "score"]);

export const rules = () => [
  h(
    "ol.rules",
    null,
    STEPS.map((step) => h("li", null, h("b", null, t(`rules.${step}`)), t(`rules.${step}_how`))),
  ),
  h("p.aside", null, t("rules.more")),
];

export const openRules = () => openDialog({ title: () => t("how_to_play"), body: rules });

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
