// Making a move: picking its cards, and the form that confirms it.

import { h } from "../core/dom.js";
import { tell } from "../core/page.js";
import { listed, t } from "../core/words.js";
import { draft, info, link, MOVES, revise } from "../link/sitting.js";
import { soundControls, soundPending } from "./clue.js";
import { button, textInput, toggle } from "./controls.js";

export function choosing() {
  const you = link.view?.you;
  if (!you?.choices.length) return null;
  /** @param {string} card */
  const pick = (card) => {
    const { cards } = draft();
    if (link.sending(...MOVES)) return;
    const others = cards.filter((other) => other !== card);
    revise({ cards: cards.includes(card) ? others : [...cards, card].slice(-you.max_cards) });
  };
  return { open: you.choices, chosen: draft().cards, pick };
}

/** @param {View} view @param {string} move */
export function moveForm(view, move) {
  const { cards: chosen, clue: text, sound, aloud } = draft();
  const telling = move === "give_clue" || move === "give_blind_clue";
  const missing = (view.you?.min_cards ?? 1) - chosen.length;
  const wordless = telling && (soundPending() || !(text.trim() || sound || aloud));
  const sending = link.sending(...MOVES);
  const pick = move === "veto" ? t("pick_veto") : t("pick_more", { n: missing });
  const lack = missing > 0 ? pick : wordless ? t("need_clue") : "";
  const confirm = () => {
    const what = telling ? { card: chosen[0], clue: text, sound, aloud } : { cards: chosen };
    if (lack) tell(lack);
    else if (!link.sending(...MOVES)) link.send({ type: move, round: view.round, ...what });
  };
  const numbers = listed(chosen.map((card) => `${view.table.indexOf(card) + 1}`));
  const onTable = t(move === "veto" ? "veto_on" : "vote_for", { numbers });
  const ready = telling
    ? t("give_clue")
    : move === "play_cards"
      ? t("play_cards", { n: chosen.length })
      : onTable;
  const label = sending ? t("sending") : missing > 0 ? lack : ready;
  return h(
    "form.move",
    { onsubmit: confirm },
    telling &&
      textInput(text, (typed) => revise({ clue: typed }), {
        "aria-label": t("your_clue"),
        placeholder: t("your_clue"),
        maxlength: info?.limits.clue_characters,
        enterkeyhint: "send",
      }),
    button(label, null, { look: "primary", props: { "aria-disabled": Boolean(lack) || sending } }),
    telling &&
      h(
        "div.row.extras",
        null,
        soundControls(),
        toggle(t("aloud"), aloud, (on) => revise({ aloud: on })),
      ),
  );
}
