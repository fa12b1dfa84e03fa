// The end of the game: the winners, how the scores went, and a rematch.

import { h } from "../core/dom.js";
import { gameLink, root } from "../core/http.js";
import { holdSeat } from "../core/memory.js";
import { listed, t, term } from "../core/words.js";
import { can, fragment, link, me, seat } from "../link/sitting.js";
import { button, icon } from "../parts/controls.js";
import { hare, roster, sideName } from "../parts/players.js";
import { sideScore, sides } from "../parts/teams.js";
import { frame, side } from "./frame.js";

const TV_LINGER_MS = 8000;
let wantsRematch = false;
let leaving = false;

/** Every player's or team's score after each round. @param {View} view @param {number} [round] One to mark. */
export function chart(view, round) {
  const results = link.entries.flatMap(({ event }) => (event.result ? [event.result] : []));
  const top = Math.max(5, ...view.players.map(({ score }) => score));
  const x = (/** @type {number} */ n) => 24 + (n / Math.max(1, results.length)) * 280;
  const y = (/** @type {number} */ score) => 150 - (score / top) * 128;
  const lines = sides(view.players).map((side, index, all) => {
    const dots = results.flatMap(({ round: n, points }) => {
      const own = points.find(({ player }) => side.some(({ id }) => id === player));
      return own
        ? [
            [x(n - 1), y(own.score - own.total)],
            [x(n), y(own.score)],
          ]
        : [];
    });
    if (!dots.length) return null;
    const [left, bottom] = dots[dots.length - 1];
    const tied = all
      .slice(0, index)
      .filter((other) => sideScore(other) === sideScore(side))
      .flat();
    const ends = side.map((player, place) =>
      hare(player, {
        x: left + 8 - (tied.length + place) * 11,
        y: bottom - 17,
        width: 18,
        height: 24,
      }),
    );
    return h(
      "g",
      { "data-color": side[0].color },
      h("path.line", { d: `M${dots.join("L")}` }),
      ends,
    );
  });
  return h(
    "svg.chart",
    { viewBox: "0 0 330 170", role: "img", "aria-label": t("chart") },
    [0, Math.round(top / 2), top].map((n) => [
      h("path.rule", { d: `M24 ${y(n)}H304` }),
      h("text", { x: 10, y: y(n) + 3 }, n),
    ]),
    results
      .filter((_, i) => i % Math.ceil(results.length / 15) === 0)
      .map(({ round: n }) => h("text", { x: x(n), y: 166 }, n)),
    round !== undefined && h("path.now", { d: `M${x(round)} 10V152` }),
    lines,
  );
}

/** @param {View} view */
export function winners(view) {
  const won = (/** @type {Player} */ { id }) => view.winners.includes(id);
  const ranked = sides(view.players.filter((p) => p.standing === "seated" || won(p))).sort(
    (a, b) => sideScore(b) - sideScore(a),
  );
  const first = ranked.filter((side) => side.some(won));
  const names = listed(
    first.length > 1 ? first.map(sideName) : first.flat().map(({ name }) => name),
  );
  const steps = ranked.slice(0, Math.max(3, first.length)).map((side) => {
    const rank = ranked.findIndex((other) => sideScore(other) === sideScore(side)) + 1;
    return h(
      "li",
      { style: { "--rank": rank }, class: { winner: first.includes(side) } },
      first.includes(side) && icon("crown"),
      h(
        "span.hares",
        null,
        side.map((player) => hare(player)),
      ),
      side.map(({ name }) => h("bdi.name", null, name)),
      h("div.step", null, h("b", null, rank), t("points", { n: sideScore(side) })),
    );
  });
  const title = names ? t("wins", { names, n: view.winners.length }) : t("game_over");
  return [
    h(
      "div.prompt",
      { class: { long: view.winners.length > 3 } },
      h("h1", null, title),
      h("p", null, term("ending", view.ending)),
    ),
    names && h("ol.steps", { class: { many: steps.length > 4 } }, steps),
  ];
}

/** @param {View} view */
export function podium(view) {
  const { rematch } = view;
  const follow = () => {
    if (!rematch) return;
    if (seat && me(view)) holdSeat({ game: rematch, token: seat.token, name: seat.name });
    location.assign(gameLink(rematch, fragment().has("tv") ? "tv" : ""));
  };
  if (rematch && !leaving && (wantsRematch || fragment().has("tv"))) {
    leaving = true;
    setTimeout(follow, wantsRematch ? 0 : TV_LINGER_MS);
  }
  const open = () => {
    wantsRematch = true;
    link.send({ type: "rematch" });
  };
  const actions = h(
    "div.row.centre.private",
    null,
    can(view, "rematch") &&
      button(t("rematch"), open, { look: "primary", off: link.sending("rematch") }),
    rematch && button(t("join_rematch"), follow, { look: "primary" }),
    view.round > 0 && button(t("replay"), "#at=1", { icon: "play" }),
    button(t("home"), root.href),
  );
  return frame(
    view,
    "podium",
    [winners(view), actions],
    side(view, [roster(view), view.last_round && chart(view)]),
  );
}
