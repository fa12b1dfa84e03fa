// A round in progress: the clue, the cards, and the one thing to do next.

import { h } from "../core/dom.js";
import { tell } from "../core/page.js";
import { listed, t } from "../core/words.js";
import { can, draft, info, link, MOVES, me, myMove, revise } from "../link/sitting.js";
import { cardItems, spread, zoom } from "../parts/cards.js";
import { clue, soundControls, soundPending } from "../parts/clue.js";
import { button, textInput, toggle } from "../parts/controls.js";
import { hare, who } from "../parts/players.js";
import { frame, side, using } from "./frame.js";

/** What is going on, in words that change only when the phase or the viewer's part in it does. */
export function headline(/** @type {View} */ view) {
  const name = who(view, view.storyteller).name;
  const move = myMove(view);
  if (move === "give_clue") return t(view.storyteller ? "do.tell" : "do.first");
  if (move === "play_cards") return t("do.play", { n: view.you?.min_cards ?? 1 });
  if (move === "vote") return t("do.vote", { name });
  return doing(view);
}

/** The same, for someone with nothing to do. @param {View} view */
export function doing(view) {
  const name = who(view, view.storyteller).name;
  if (view.phase === "clue") return view.storyteller ? t("now.clue", { name }) : t("now.first");
  return t(view.phase === "play" ? "now.play" : view.phase === "vote" ? "now.vote" : "now.paused");
}

/** @param {View} view */
function hint(view) {
  const move = myMove(view);
  if (move === "give_clue") return t("hint.tell");
  if (move === "play_cards") return t("hint.play");
  if (move === "vote") return t(view.you?.max_cards === 1 ? "hint.vote" : "hint.two_votes");
  if (view.phase === "paused") return t("error.too_few_players");
  if (me(view)?.standing === "waiting") return t("hint.dealt_next");
  const names = view.waiting_for.map((id) => who(view, id).name);
  return names.length > 4
    ? t("waiting_many", { n: names.length })
    : t("waiting_for", { names: listed(names) });
}

function choosing() {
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

/** The table if it is laid, or else the viewer's hand, or else who has handed in a card. */
export function cards(/** @type {View} */ view, live = true) {
  const { hand = [], played = [], voted = [] } = view.you ?? {};
  const onTable = view.table.length > 0;
  const laid = (onTable ? view.table : [...played, ...hand]).map((id, index) => ({
    id,
    number: onTable ? index + 1 : undefined,
    tag: played.includes(id) ? t("your_card") : voted.includes(id) ? t("your_vote") : undefined,
    class: { marked: (onTable ? voted : played).includes(id) },
  }));
  if (laid.length) {
    const items = cardItems(view.settings.deck, laid, live ? choosing : undefined);
    return spread(onTable ? "table" : "hand", t(onTable ? "table" : "hand"), items);
  }
  const places = view.players
    .filter((player) => player.standing === "seated")
    .map((player) => {
      const down = view.phase === "play" && !view.waiting_for.includes(player.id);
      const place = h(
        "div.place",
        { class: { down } },
        hare(player),
        h("bdi.name", null, player.name),
      );
      return h("li.card", { key: player.id }, place);
    });
  return spread("places", t("table"), places);
}

/** @param {View} view @param {string} move */
function moveForm(view, move) {
  const { cards: chosen, clue: text, sound, aloud } = draft();
  const telling = move === "give_clue";
  const missing = (view.you?.min_cards ?? 1) - chosen.length;
  const wordless = telling && (soundPending() || !(text.trim() || sound || aloud));
  const sending = link.sending(...MOVES);
  const lack = missing > 0 ? t("pick_more", { n: missing }) : wordless ? t("need_clue") : "";
  const confirm = () => {
    const what = telling ? { card: chosen[0], clue: text, sound, aloud } : { cards: chosen };
    if (lack) tell(lack);
    else if (!link.sending(...MOVES)) link.send({ type: move, round: view.round, ...what });
  };
  const numbers = listed(chosen.map((card) => `${view.table.indexOf(card) + 1}`));
  const ready = telling
    ? t("give_clue")
    : move === "vote"
      ? t("vote_for", { numbers })
      : t("play_cards", { n: chosen.length });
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

/** @param {View} view */
export function play(view) {
  const move = myMove(view);
  const hand = (view.you?.hand ?? []).map((id) => ({ id }));
  const hosting = using((rest) => rest.openHosting());
  const stage = [
    clue(view, view),
    h(
      "div.prompt",
      { class: { mine: move, second: view.clue !== null } },
      h("h1", null, headline(view)),
      h("p", null, hint(view)),
    ),
    cards(view),
    move
      ? h("div.dock", null, moveForm(view, move))
      : h(
          "div.row.centre.private",
          null,
          view.phase === "paused" &&
            can(view, "end_game") &&
            button(t("host_controls"), hosting, { look: "primary" }),
          view.table.length > 0 &&
            hand.length > 0 &&
            button(t("hand"), () => zoom(view.settings.deck, hand, 0), { icon: "cards" }),
          view.last_round &&
            button(
              t("last_round"),
              using((rest) => rest.revisit(view)),
              {
                icon: "again",
              },
            ),
        ),
  ];
  return frame(view, "play", stage, side(view));
}
