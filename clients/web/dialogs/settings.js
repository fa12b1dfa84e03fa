// The game's settings: a summary for everyone, and a form for the host.

import { h } from "../core/dom.js";
import { ask } from "../core/http.js";
import { redraw, tellRefusal } from "../core/page.js";
import { t, term } from "../core/words.js";
import { info, link } from "../link/sitting.js";
import { field, select, toggle } from "../parts/controls.js";

const DURATIONS = [30, 60, 90, 120, 300, 3600, 86_400];
const LAPS = Array.from({ length: 10 }, (_, index) => index + 1);
const PHASES = /** @type {const} */ (["clue", "play", "vote"]);

/** @type {DeckSummary[] | null} */
let offered = null;

function decks() {
  if (!offered) {
    offered = [];
    ask("decks").then((answer) => {
      offered = answer.decks;
      redraw();
    }, tellRefusal);
  }
  return offered;
}

/** @param {number} seconds */
const duration = (seconds) =>
  seconds % 3600 === 0
    ? t("hours", { n: seconds / 3600 })
    : seconds % 60 === 0
      ? `${seconds / 60} min`
      : `${seconds} s`;

/** After a blind clue, a card is no bluff. @param {Ruleset} rules @param {typeof PHASES[number]} phase */
const timerName = (rules, phase) =>
  t(rules.blind_clue && phase === "play" ? "card" : `timer.${phase}`);

/** With the changes still on their way, so that a control does not flick back. */
export const wanted = (/** @type {View} */ view) =>
  /** @type {Settings} */ (
    Object.assign({}, view.settings, ...link.outbox.map(({ command }) => command.settings))
  );

/** @param {Partial<Settings>} to */
export const change = (to) => link.send({ type: "change_settings", settings: to });

/** @param {View} view */
export function summary({ settings: now, rules }) {
  const deck = decks().find(({ id }) => id === now.deck);
  const timers = PHASES.flatMap((phase) =>
    now.timers[phase] ? `${timerName(rules, phase)} ${duration(now.timers[phase])}` : [],
  );
  const facts = [
    deck?.name,
    term("ruleset", now.ruleset),
    rules.laps ? t("each_tells", { n: rules.laps }) : t("first_to", { n: now.target_score }),
    ...timers,
  ];
  return [
    h(
      "ul.chips",
      null,
      facts.map((fact) => fact && h("li", { dir: "auto" }, fact)),
    ),
    deck?.bots_see === false && h("p.aside", null, t("bots_blind")),
  ];
}

/** @param {View} view */
export function settings(view) {
  const now = wanted(view);
  // The view's rules already have the settings in them, so they cannot say which ones matter.
  const rules = info?.rulesets.find(({ id }) => id === now.ruleset) ?? view.rules;
  const flag = (/** @type {"reshuffle" | "first_edition" | "listed" | "locked"} */ name) =>
    toggle(t(`setting.${name}`), now[name], (on) => change({ [name]: on }));
  const timers = PHASES.map((phase) => {
    const seconds = now.timers[phase] ?? 0;
    const options = [...new Set([0, ...DURATIONS, seconds])].map((n) => [
      `${n}`,
      n ? duration(n) : t("no_timer"),
    ]);
    return select(timerName(rules, phase), `${seconds}`, options, (to) =>
      change({ timers: { ...now.timers, [phase]: Number(to) || undefined } }),
    );
  });
  const laps = LAPS.map((n) => [`${n}`, t("each_tells", { n })]);
  const onOffer = decks().map(({ id, name, size }) => [id, `${name} (${size})`]);
  const onchange = (/** @type {Typed} */ { target }) =>
    target.reportValidity() && change({ target_score: Number(target.value) });
  return h(
    "div.settings",
    null,
    view.phase === "lobby" && [
      select(t("deck"), now.deck, onOffer, (deck) => change({ deck })),
      rules.laps
        ? select(t("laps"), `${now.laps}`, laps, (to) => change({ laps: Number(to) }))
        : field(
            t("target"),
            h("input", {
              type: "number",
              min: 1,
              max: 1000,
              required: true,
              value: `${now.target_score}`,
              onchange,
            }),
          ),
      !rules.reshuffle && flag("reshuffle"),
      rules.min_players <= 3 && flag("first_edition"),
    ],
    h("fieldset.row", null, h("legend", null, t("timers")), timers),
    flag("listed"),
    flag("locked"),
  );
}
