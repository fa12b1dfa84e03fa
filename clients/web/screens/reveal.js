// The end of a round, told in order: votes, owners, the storyteller's card, then the points.

import { h } from "../core/dom.js";
import { calm, redraw, wide } from "../core/page.js";
import { listed, t, term } from "../core/words.js";
import { me, myMove } from "../link/sitting.js";
import { cardItems, spread } from "../parts/cards.js";
import { clue } from "../parts/clue.js";
import { button } from "../parts/controls.js";
import { hare, track, who } from "../parts/players.js";
import { frame, side } from "./frame.js";

const BEAT_MS = 300;
/** How long the finished picture stays on a screen that nobody is holding. */
const LINGER_BEATS = 30;

/** Kept until it is dismissed, whatever the table does meanwhile. @type {{ result: RoundResult, since: number } | null} */
let showing = null;
let timer = 0;

export const revealing = () => showing !== null;

/** @param {View} view */
export function revisit({ last_round: result }) {
  showing = result && { result, since: 0 };
}

/** The beat on which each part appears. @param {RoundResult} result */
function cues({ table, points }) {
  const owners = 5;
  const step = table.length > 7 ? 1 : 2;
  const verdict = owners + step * (table.length - 2) + 3;
  const end = verdict + 4 + Math.max(...points.map(({ total }) => total));
  return { votes: 2, owners, step, verdict, points: verdict + 4, end };
}

/** @param {RoundResult} result @param {Points} points */
function reasons(result, { player, base, bonus, single_vote: single }) {
  const found = result.table.some(
    ({ card, voters }) => card === result.card && voters.includes(player),
  );
  const voted = result.table.some(({ voters }) => voters.includes(player));
  const guess = found ? "found" : !voted ? "no_vote" : base ? "nobody" : "missed";
  const why = term("why", player === result.storyteller ? `told_${result.outcome}` : guess, "");
  const parts = [
    base ? `${why} +${base}` : why,
    bonus && `${t("why.bonus")} +${bonus}`,
    single && `${t("why.single")} +${single}`,
  ];
  return parts.filter(Boolean).join(" · ");
}

/** On a phone the reveal is taller than the screen, so each part is brought into view in turn. */
function cueScroll(/** @type {number} */ beat) {
  /** @param {Element} mark */
  const mounted = (mark) => mark.scrollIntoView({ block: "nearest", behavior: "smooth" });
  return !wide.matches && Number.isFinite(beat) && h("i.cue", { mounted });
}

/** @param {View} view @param {RoundResult} result @param {number} beat */
export function scene(view, result, beat = Infinity) {
  const cue = cues(result);
  const told = beat >= cue.verdict;
  const name = who(view, result.storyteller).name;
  const decoys = result.table
    .filter(({ card }) => card !== result.card)
    .sort((a, b) => a.voters.length - b.voters.length);
  const laid = result.table.map((entry, index) => {
    const truth = entry.card === result.card;
    // The last two are turned together, or the first of them would give the other away.
    const last = truth || entry === decoys.at(-1);
    const known = last ? told : beat >= cue.owners + cue.step * decoys.indexOf(entry);
    const [owner, voters] = [who(view, entry.player), entry.voters.map((id) => who(view, id))];
    const names = t("votes_of", { names: listed(voters.map((voter) => voter.name)) });
    const under = [
      beat >= cue.votes &&
        voters.length > 0 &&
        h(
          "div.votes",
          { role: "img", "aria-label": names, title: names },
          voters.map((voter, i) => hare(voter, { style: { "--i": i } })),
        ),
      h(
        "p.owner",
        { "data-color": known && owner.color },
        known ? h("bdi.name", null, owner.name) : "?",
      ),
      truth && told && cueScroll(beat),
    ];
    const tag = truth && told ? t("seat.storyteller") : undefined;
    return {
      id: entry.card,
      number: index + 1,
      under,
      tag,
      class: { truth: truth && told, decoy: known && !truth },
    };
  });
  const hops = Math.max(0, beat - cue.points);
  const scoreOf = (/** @type {string} */ id) => {
    const points = result.points.find(({ player }) => player === id);
    return points && points.score - points.total + Math.min(points.total, hops);
  };
  const rows = result.points.map((points) =>
    h(
      "li",
      { key: points.player, class: { you: points.player === view.you?.player } },
      hare(who(view, points.player)),
      h(
        "span.why",
        null,
        h("bdi.name", null, who(view, points.player).name),
        h("small", null, told && reasons(result, points)),
      ),
      told && h("b.gain", { class: { none: !points.total } }, `+${points.total}`),
      h("b.score", null, scoreOf(points.player)),
    ),
  );
  const title = told ? term("outcome", result.outcome, "", { name }) : t("votes_in");
  const mine = result.points.find(({ player }) => player === view.you?.player);
  const line =
    told && mine
      ? `${t("you_score", { n: mine.total })} ${reasons(result, mine)}`
      : t("round", { n: result.round });
  const long = wide.matches && laid.length <= 8;
  const race = track(view, ({ id, score }) => scoreOf(id) ?? score, long);
  return {
    stage: [
      clue(view, result),
      h("div.prompt.second", { "aria-live": "polite" }, h("h1", null, title), h("p", null, line)),
      spread("result", t("table"), cardItems(view.settings.deck, laid), 2.2),
      long && race,
    ],
    scores: [
      !long && race,
      beat >= cue.points && cueScroll(beat),
      h("ul.roster.points", { class: { many: rows.length > 6 } }, rows),
    ],
  };
}

/** @param {View} view @param {(round: number) => void} seen */
export function reveal(view, seen) {
  showing ??= view.last_round && { result: view.last_round, since: Date.now() };
  if (!showing) return null;
  const { result, since } = showing;
  const { end } = cues(result);
  const elapsed = Math.floor((Date.now() - since) / BEAT_MS);
  const beat = calm.matches || !since ? Infinity : elapsed;
  const finish = () => {
    seen(result.round);
    showing = null;
    scrollTo(0, 0);
    redraw();
  };
  const skip = () => {
    showing = { result, since: Date.now() - end * BEAT_MS };
  };
  clearTimeout(timer);
  if (beat < end) timer = setTimeout(redraw, BEAT_MS - ((Date.now() - since) % BEAT_MS));
  else if (!me(view) && since) timer = setTimeout(finish, (end + LINGER_BEATS - elapsed) * BEAT_MS);
  const { stage, scores } = scene(view, result, beat);
  const onward =
    view.phase === "finished"
      ? t("final_scores")
      : myMove(view)
        ? t("continue_turn")
        : t("continue");
  const action = beat < end ? button(t("skip"), skip) : button(onward, finish, { look: "primary" });
  return frame(view, "reveal", [stage, h("div.dock.private", null, action)], side(view, scores));
}
