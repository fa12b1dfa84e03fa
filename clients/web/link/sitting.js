// This tab's visit to a game: its seat, its link, and the move that is being thought about.

import { ask, root } from "../core/http.js";
import { device, draftKey, forgetSeat, heldSeat, holdSeat, tab } from "../core/memory.js";
import { closeDialogs, dismiss, redraw, tell, tellRefusal } from "../core/page.js";
import { t } from "../core/words.js";
import { partnerOf } from "../parts/teams.js";
import { Link } from "./link.js";

export const game = location.pathname.slice(root.pathname.length).split("/")[1].toLowerCase();
export const fragment = () => new URLSearchParams(location.hash.slice(1));

/** @type {Link} */
export let link;
/** @type {Seat | null} */
export let seat = null;
/** @type {Info | null} */
export let info = null;
/** The code of a refusal that leaves nothing to show. */
export let deadEnd = "";
/** @type {(news: Entry[]) => void} */
let onNews;
/** @type {Draft | null} */
let kept = null;

/** @param {(news: Entry[]) => void} changed */
export function arrive(changed) {
  onNews = changed;
  const enter = () => {
    const token = fragment().get("seat");
    // A token must not stay in the address bar, where it would be shared as the invitation.
    if (token) {
      history.replaceState(null, "", location.pathname);
      dismiss();
    }
    const wanted = token ? { game, token } : fragment().has("tv") ? null : heldSeat(game);
    if (!link || wanted?.token !== seat?.token) sit(wanted);
    redraw();
  };
  addEventListener("hashchange", enter);
  enter();
  ask("info", { tries: Infinity }).then((answer) => {
    info = answer;
    redraw();
  }, tellRefusal);
}

/** @param {Seat | null} taken Null to watch. */
export function sit(taken) {
  link?.close();
  seat = taken;
  kept = null;
  if (seat?.player) holdSeat(seat);
  link = new Link(game, seat?.token, {
    changed(news) {
      noteSeat();
      onNews(news);
      redraw();
    },
    refused(refusal, command) {
      if (command?.type === "chat" && !draft().chat) revise({ chat: String(command.text) });
      const first = command?.type === "play_cards" && quickerPartner(refusal.code);
      if (first) tell(t("team.was_first", { name: first.name }));
      else tellRefusal(refusal);
    },
    ended(refusal) {
      if (seat) forgetSeat(seat);
      closeDialogs();
      if (refusal.code.includes("token")) {
        tellRefusal(refusal);
        // A stale personal link leaves the seat that this tab already had.
        sit(fragment().has("tv") ? null : heldSeat(game));
      } else deadEnd = refusal.code;
      redraw();
    },
    recovered: () => tell(t("link.back")),
  });
}

/** The partner whose card is why the viewer's was refused, which is no fault. @param {string} code */
function quickerPartner(code) {
  const { view } = link;
  if (!view || view.phase === "paused" || !["already_done", "wrong_phase"].includes(code)) return;
  const partner = partnerOf(view, me(view));
  return !me(view)?.handed_in && partner?.id !== view.storyteller && partner;
}

/** Only the welcome says whose token this is: ids differ in a rematch, and links carry none. */
function noteSeat() {
  const player = link.view && me(link.view);
  if (!seat || !player || (seat.player === player.id && seat.name === player.name)) return;
  seat = { ...seat, player: player.id, name: player.name };
  holdSeat(seat);
}

/** The viewer, while they have a place at the table. @param {View} view */
export const me = (view) =>
  view.players.find((player) => player.id === view.you?.player && player.standing !== "left");

/** @param {View} view @param {string} command */
export const can = (view, command) => view.you?.can.includes(command) ?? false;

export const MOVES = ["give_clue", "give_blind_clue", "play_cards", "vote", "veto"];

/** @param {View} view */
export const myMove = (view) => MOVES.find((move) => can(view, move));

/** @param {View} view */
export const hasRoom = (view) =>
  view.phase !== "finished" &&
  !view.settings.locked &&
  view.players.filter((player) => player.standing !== "left").length < view.rules.max_players;

/** Whether this tab has said that it only wants to watch. */
export const watching = () => fragment().has("tv") || tab.get(`watching:${game}`, false);

/** @param {boolean} on */
export const watch = (on) => tab.set(`watching:${game}`, on);

/** Names the viewer's step in the game. A veto is one of its own, within the vote's phase. */
export function turnOf(/** @type {View} */ view) {
  const vetoing = can(view, "veto") || view.you?.vetoed?.length;
  return `${view.round}:${vetoing ? "veto" : view.phase}`;
}

/** @returns {Draft} */
export function draft() {
  const { view } = link;
  kept ??= seat && device.get(draftKey(seat), /** @type {Draft | null} */ (null));
  const turn = view ? turnOf(view) : "";
  if (kept?.turn !== turn) {
    return { turn, cards: [], clue: "", sound: null, aloud: false, chat: kept?.chat ?? "" };
  }
  return { ...kept, cards: kept.cards.filter((card) => view?.you?.choices.includes(card)) };
}

/** @param {Partial<Draft>} changes */
export function revise(changes) {
  kept = { ...draft(), ...changes };
  if (seat) device.set(draftKey(seat), kept);
}
