// The players: their hares, the list of seats, and the score track.

import { h } from "../core/dom.js";
import { t } from "../core/words.js";
import { icon } from "./controls.js";

/** @typedef {{ name: string, color: string }} Marker */

/** @param {View} view @param {string | null | undefined} id @returns {Marker} */
export const who = (view, id) =>
  view.players.find((player) => player.id === id) ?? { name: "?", color: "white" };

/** A player's piece. It wears the start of their name, so that colour is not the only cue. */
export function hare(/** @type {Marker} */ { name, color }, /** @type {Props} */ props = {}) {
  const letters = /^[ -\u052f]{2}/.test(name) ? name.slice(0, 2) : ([...name][0] ?? "");
  const d = "M10 18C4 6 7 0 10 1s5 8 5 15h2c1-8 4-15 8-14s3 8-3 16a14 12.5 0 11-12 0z";
  return h(
    "svg.hare",
    { viewBox: "0 0 32 43", "aria-hidden": true, "data-color": color, ...props },
    h("path", { d }),
    h("text", { x: 16, y: 34 }, letters),
  );
}

/** @param {View} view @param {Player} player @param {string[] | undefined} online @returns {[Word, import("./controls.js").Icon] | null} */
export function status(view, player, online) {
  if (player.standing === "left") return ["seat.left", "door"];
  if (online && !player.bot && !online.includes(player.id)) return ["seat.offline", "away"];
  if (player.standing === "waiting") return ["seat.waiting", "clock"];
  if (view.phase === "finished") return null;
  if (player.id === view.storyteller) return ["seat.storyteller", "book"];
  if (view.waiting_for.includes(player.id)) return ["seat.thinking", "more"];
  if (player.done) return ["seat.done", "check"];
  return player.bot ? ["seat.bot", "bot"] : null;
}

/** @param {View} view @param {string[]} [online] */
export function roster(view, online) {
  const seats = view.players.map((player) => {
    const [word, mark] = status(view, player, online) ?? [];
    const flags = {
      awaited: view.waiting_for.includes(player.id),
      you: player.id === view.you?.player,
    };
    return h(
      "li",
      { key: player.id, class: flags, "data-mark": mark },
      hare(player),
      h("bdi.name", null, player.name),
      word && mark && h("span.state", { title: t(word) }, icon(mark), h("span", null, t(word))),
      h("b.score", null, player.score),
    );
  });
  return h("ul.roster", { "aria-label": t("players"), class: { many: seats.length > 6 } }, seats);
}

/** Where a stone lies on a path that winds through three rows. @param {number} share From 0 to 1. */
function winding(share) {
  const along = share * 30;
  const row = along < 10.5 ? 0 : along < 20.5 ? 1 : 2;
  const bend = (/** @type {number} */ at) => 22 * (1 + Math.tanh((along - at) * 1.3));
  const x = [along, 21 - along, along - 20][row];
  return [16 + x * 28, 40 + bend(10.5) + bend(20.5) + 4 * Math.sin(x * 1.1)];
}

/** The same path in one row, for under a wide table. @param {number} share */
const unwound = (share) => [20 + share * 840, 42 + 4 * Math.sin(share * 25)];

/** @param {View} view @param {(player: Player) => number} [scoreOf] */
export function track(view, scoreOf = (player) => player.score, long = false) {
  const spot = long ? unwound : winding;
  const target = view.settings.target_score;
  const last = Math.min(target, 30);
  const players = view.players.filter((player) => player.standing === "seated");
  const stones = players.map((player) => Math.floor(Math.min(scoreOf(player) / target, 1) * last));
  const path = Array.from({ length: 121 }, (_, step) => spot(step / 120).map(Math.round));
  return h(
    "svg.track",
    {
      viewBox: long ? "0 0 880 62" : "0 0 330 148",
      class: { long },
      role: "img",
      "aria-label": t("first_to", { n: target }),
    },
    h("path.road", { d: `M${path.join("L")}` }),
    Array.from({ length: last + 1 }, (_, stone) => {
      const [x, y] = spot(stone / last);
      return h(
        "g.stone",
        { class: { goal: stone === last, fifth: stone % 5 === 0 } },
        h("ellipse", { cx: x, cy: y, rx: 11.5, ry: 9 }),
        h("text", { x, y: y + 3.5 }, Math.ceil((stone * target) / last)),
      );
    }),
    players.map((player, index) => {
      const [x, y] = spot(stones[index] / last);
      const crowd = stones.filter((stone) => stone === stones[index]).length;
      const place = stones.slice(0, index).filter((stone) => stone === stones[index]).length;
      const apart = Math.min(10, 24 / crowd);
      const left = Math.max(0, x - 11 - ((crowd - 1) * apart) / 2) + place * apart;
      const style = {
        transform: `translate(${left}px, ${y - 31 - (crowd > 2 ? ((place + 1) % 2) * 7 : 0)}px)`,
      };
      return h("g.marker", { key: player.id, style }, hare(player, { width: 22, height: 30 }));
    }),
  );
}
