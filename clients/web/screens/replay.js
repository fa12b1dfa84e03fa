// A finished game, move by move. The address always names the moment on show.

import { h } from "../core/dom.js";
import { ask, root } from "../core/http.js";
import { redraw, tellRefusal } from "../core/page.js";
import { t } from "../core/words.js";
import { copy } from "../dialogs/sharing.js";
import { fragment, link } from "../link/sitting.js";
import { cardItems, faceDown } from "../parts/cards.js";
import { clue } from "../parts/clue.js";
import { button, select } from "../parts/controls.js";
import { hare, roster, who } from "../parts/players.js";
import { doing } from "../parts/prompt.js";
import { frame } from "./frame.js";
import { cards } from "./play.js";
import { chart, winners } from "./podium.js";
import { scene } from "./reveal.js";

/** The events worth stopping at, and for how many milliseconds. @type {Record<string, number>} */
const STOPS = {
  round_started: 1500,
  clue_given: 2500,
  hands_picked_up: 1500,
  cards_played: 700,
  table_revealed: 2500,
  vote_cast: 700,
  veto_cast: 1500,
  round_scored: 6000,
  game_finished: 1,
};

/** @type {{ query: string, view: View } | null} */
let shown = null;
let fetching = false;
let failed = "";
let playing = false;
let timer = 0;

/** One request at a time, so that dragging the slider does not flood the server. */
async function fetchMoment(/** @type {string} */ query) {
  if (fetching || query === shown?.query || query === failed) return;
  fetching = true;
  try {
    shown = { query, view: await ask(`${link.path}?${query}`) };
    failed = "";
  } catch (error) {
    [failed, playing] = [query, false];
    tellRefusal(error);
  }
  fetching = false;
  redraw();
}

/** @param {View} view */
function openHands(view) {
  return (view.open_hands ?? []).map(({ player, hand, played, voted, vetoed = [] }) => {
    const laid = [...played, ...hand].map((id) => ({
      id,
      class: { marked: played.includes(id) },
      tag: played.includes(id) ? "✓" : undefined,
    }));
    /** @param {Word} word @param {string[]} chosen */
    const choice = (word, chosen) => {
      const numbers = chosen.map((card) => view.table.indexOf(card) + 1).join(", ");
      return numbers && h("small", null, t(word, { numbers }));
    };
    const seated = view.players.some(({ id, standing }) => id === player && standing === "seated");
    const unseen = view.rules.blind_clue && seated && !laid.length;
    const title = h(
      "h2",
      null,
      hare(who(view, player)),
      h("bdi.name", null, who(view, player).name),
      choice("vote_for", voted),
      choice("veto_on", vetoed),
    );
    return h(
      "div.open-hand",
      { key: player },
      title,
      h("ul", null, unseen ? faceDown() : cardItems(view.settings.deck, laid)),
    );
  });
}

/** @param {View} view */
function moment(view) {
  const type = link.entries[view.seq - 1]?.event.type;
  if (view.phase === "finished") return { stage: winners(view), scores: roster(view) };
  if (type === "round_scored" && view.last_round) return scene(view, view.last_round);
  const hands = view.open_hands && h("div.open-hands", null, openHands(view));
  const title = h(
    "div.prompt",
    { class: { second: view.clue !== null } },
    h("h1", null, doing(view)),
  );
  return {
    stage: [
      clue(view, view),
      title,
      (!hands || view.table.length > 0) && cards(view, false),
      hands,
    ],
    scores: roster(view),
  };
}

/** @param {View} final */
export function replay(final) {
  const stops = link.entries.filter(({ event }) => event.type in STOPS);
  const index = Math.max(
    0,
    stops.findLastIndex(({ seq }) => seq <= Number(fragment().get("at"))),
  );
  const seats = final.players.map(({ id, name }) => [id, t("eyes_of", { name })]);
  const eyesOnOffer = [["all", t("eyes_all")], ...seats];
  const eyes = eyesOnOffer.find(([id]) => id === fragment().get("as"))?.[0] ?? "all";
  const go = (/** @type {number} */ to, as = eyes) => {
    const stop = stops[Math.max(0, Math.min(to, stops.length - 1))];
    if (stop) location.replace(`#at=${stop.seq}&as=${as}`);
    clearTimeout(timer);
    timer = 0;
  };
  const query = `at=${stops[index]?.seq ?? final.seq}&as=${eyes}`;
  fetchMoment(query);
  if (index === stops.length - 1) playing = false;
  if (playing && !timer && shown?.query === query) {
    timer = setTimeout(() => {
      timer = 0;
      if (fragment().has("at")) go(index + 1);
      else playing = false;
    }, STOPS[stops[index].event.type]);
  }
  const toggle = () => {
    playing = !playing;
    go(index === stops.length - 1 ? 0 : index);
  };
  const rounds = stops.flatMap(({ event }, at) => (event.type === "round_started" ? [at] : []));
  const view = shown?.view;
  /** @param {Word} word @param {import("../parts/controls.js").Icon} icon @param {() => unknown} act */
  const key = (word, icon, act, look = "round") => button(t(word), act, { icon, look });
  const oninput = (/** @type {Typed} */ event) => go(Number(event.target.value));
  const controls = h(
    "div.dock.transport",
    null,
    h("input", {
      type: "range",
      max: stops.length - 1,
      value: `${index}`,
      oninput,
      "aria-label": t("moment"),
    }),
    key("previous_round", "first", () => go(rounds.findLast((at) => at < index) ?? 0)),
    key("previous", "left", () => go(index - 1)),
    key(playing ? "pause" : "play", playing ? "pause" : "play", toggle, "round.primary"),
    key("next", "right", () => go(index + 1)),
    key("next_round", "last", () => go(rounds.find((at) => at > index) ?? Infinity)),
  );
  const { stage, scores } = view
    ? moment(view)
    : { stage: h("h1", null, t("replay")), scores: null };
  const tools = h(
    "div.row.tools",
    null,
    select(t("eyes"), eyes, eyesOnOffer, (as) => go(index, as)),
    key("copy_moment", "copy", () => copy(location.href)),
    button(t("download"), `${root}v1/${link.path}/record`, { icon: "download", look: "round" }),
    button(t("final_scores"), "#", { icon: "flag", look: "round" }),
  );
  const beside = h(
    "aside.side",
    { "aria-label": t("players") },
    tools,
    chart(final, view?.last_round?.round ?? 0),
    scores,
  );
  return frame(
    { ...final, round: view?.round ?? 0, pile: view?.pile ?? 0 },
    "replay",
    [stage, controls],
    beside,
  );
}
