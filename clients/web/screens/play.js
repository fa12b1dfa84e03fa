// A round in progress: the clue, the cards, and the one thing to do next.

import { h } from "../core/dom.js";
import { t } from "../core/words.js";
import { can, me, myMove } from "../link/sitting.js";
import { cardItems, faceDown, spread, zoom } from "../parts/cards.js";
import { clue } from "../parts/clue.js";
import { button } from "../parts/controls.js";
import { choosing, moveForm } from "../parts/move.js";
import { hare } from "../parts/players.js";
import { prompt } from "../parts/prompt.js";
import { sides } from "../parts/teams.js";
import { frame, side, using } from "./frame.js";

/** A place for each card that the table will hold. A team's is either partner's to fill. */
function places(/** @type {View} */ view) {
  const seated = view.players
    .filter((player) => player.standing === "seated")
    .map((player) => (player.id === view.storyteller ? { ...player, team: undefined } : player));
  return sides(seated).map((members) => {
    const giver = members.find((player) => player.handed_in);
    const names = (giver ? [giver] : members).map((player) => [
      hare(player),
      h("bdi.name", null, player.name),
    ]);
    return h("li.card", { key: members[0].id }, h("div.place", { class: { down: giver } }, names));
  });
}

/** The table if it is laid, or else the viewer's hand, or else who has handed in a card. */
export function cards(/** @type {View} */ view, live = true) {
  const { hand = [], played = [], voted = [], vetoed = [] } = view.you ?? {};
  const onTable = view.table.length > 0;
  // While the veto is being picked, a ring round the vote would pass for the pick.
  const marked = live && can(view, "veto") ? [] : onTable ? voted : played;
  const tags = /** @type {const} */ ([
    [played, "your_card"],
    [voted, "your_vote"],
    [vetoed, "your_veto"],
  ]);
  const laid = (onTable ? view.table : [...played, ...hand]).map((id, index) => ({
    id,
    number: onTable ? index + 1 : undefined,
    tag: tags.flatMap(([ids, word]) => (ids.includes(id) ? t(word) : [])).join("\n"),
    class: { marked: marked.includes(id), vetoed: vetoed.includes(id), vetoing: can(view, "veto") },
  }));
  if (laid.length) {
    const items = cardItems(view.settings.deck, laid, live ? choosing : undefined);
    return spread(onTable ? "table" : "hand", t(onTable ? "table" : "hand"), items);
  }
  return view.rules.blind_clue && me(view)?.standing === "seated"
    ? spread("backs", t("hand"), faceDown())
    : spread("places", t("table"), places(view));
}

/** @param {View} view */
export function play(view) {
  const move = myMove(view);
  const hand = (view.you?.hand ?? []).map((id) => ({ id }));
  const hosting = using((rest) => rest.openHosting());
  const stage = [
    clue(view, view),
    prompt(view),
    cards(view),
    move
      ? h("div.dock", { class: { veto: move === "veto" } }, moveForm(view, move))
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
