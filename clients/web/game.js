// The page of one game: picks the screen, and says when it is your turn.

import { h } from "./core/dom.js";
import { root } from "./core/http.js";
import { device, tab } from "./core/memory.js";
import { closeDialogs, start, tell, wide } from "./core/page.js";
import { t, term } from "./core/words.js";
import {
  arrive,
  deadEnd,
  fragment,
  game,
  hasRoom,
  link,
  me,
  myMove,
  seat,
  turnOf,
  watch,
  watching,
} from "./link/sitting.js";
import { deck } from "./parts/cards.js";
import { chatLines } from "./parts/chat.js";
import { button } from "./parts/controls.js";
import { headline } from "./parts/prompt.js";
import { later, loadLater } from "./screens/frame.js";
import { play } from "./screens/play.js";

const SEEN = `seen:${game}`;
let broken = false;
let lastTurn = "";
/** @type {AudioContext | undefined} */
let audio;

const fetchTheRest = () =>
  loadLater().catch(() => {
    broken = true;
  });

/** @param {string} text @param {Child} [action] */
const blank = (text, action) =>
  h("main.blank", null, h("p.brand", null, "Dixit"), h("h1", null, text), action);

/** @param {View} view */
function screen(view) {
  const unseen = (view.last_round?.round ?? 0) > tab.get(SEEN, 0);
  const outside = !me(view) && !watching() && view.phase !== "finished";
  // Someone who met a full table goes on watching when a seat frees, and is offered it.
  if (outside && !hasRoom(view) && later && !later.seatsHere().length) watch(true);
  const inRound = !["lobby", "finished"].includes(view.phase);
  if (inRound && !unseen && !outside && !later?.revealing()) return play(view);
  if (!later) {
    fetchTheRest();
    const again = button(t("try_again"), () => location.reload());
    return broken ? blank(t("error.unreachable"), again) : blank(t("link.connecting"));
  }
  if (view.phase === "finished" && fragment().has("at")) return later.replay(view);
  if (outside && (hasRoom(view) || later.seatsHere().length)) return later.door(view);
  if (unseen || later.revealing()) return later.reveal(view, (round) => tab.set(SEEN, round));
  return inRound ? play(view) : view.phase === "lobby" ? later.lobby(view) : later.podium(view);
}

function describe() {
  const { view } = link;
  document.documentElement.classList.toggle("tv", fragment().has("tv"));
  document.title = view && myMove(view) ? `● ${t("your_turn")} · Dixit` : "Dixit";
  if (deadEnd)
    return blank(term("error", deadEnd), button(t("home"), root.href, { look: "primary" }));
  if (!view) return blank(t(link.state === "lost" ? "link.lost" : "link.connecting"));
  const quiet = { lobby: "", finished: t("game_over") }[view.phase];
  const news = quiet ?? `${headline(view)} ${view.clue ?? ""}`;
  return [screen(view), h("div.unseen.announcer", { role: "status" }, news)];
}

function chime() {
  if (!audio || !device.get("chime", false)) return;
  for (const [index, frequency] of [659, 988].entries()) {
    const at = audio.currentTime + index * 0.14;
    const [tone, volume] = [new OscillatorNode(audio, { frequency }), new GainNode(audio)];
    volume.gain.setValueAtTime(0.15, at).exponentialRampToValueAtTime(0.001, at + 0.7);
    tone.connect(volume).connect(audio.destination);
    tone.start(at);
    tone.stop(at + 0.7);
  }
}

// Browsers allow sound only from a context that was made during a gesture.
addEventListener("click", () => {
  if (device.get("chime", false) || document.querySelector("dialog")) audio ??= new AudioContext();
  audio?.resume();
});

arrive((news) => {
  const { view } = link;
  if (!view) return;
  deck(view.settings.deck);
  const scored = view.last_round?.round ?? 0;
  if (tab.get(SEEN, Infinity) > scored) tab.set(SEEN, scored);
  const turn = turnOf(view);
  if (turn !== lastTurn) {
    if (myMove(view)) chime();
    if (me(view) && !later?.revealing()) {
      closeDialogs("zoom");
      scrollTo(0, 0);
    }
    // The rest is fetched before it is needed, as the server may be away by then.
    if (!lastTurn) setTimeout(fetchTheRest, 1500);
  }
  lastTurn = turn;
  if (
    news.some(
      ({ event }) => event.type === "player_left" && event.by && event.player === seat?.player,
    )
  ) {
    closeDialogs();
    watch(true);
    return tell(t("removed"), { refusal: true });
  }
  const line = news.length ? chatLines().findLast(({ seq }) => seq >= news[0].seq) : null;
  const covered = wide.matches || document.querySelector("dialog .chat");
  const own = line?.name === seat?.name && line?.said;
  if (line && !own && (line.said ? !covered : view.phase !== "lobby")) {
    tell(line.said ? t("says", { name: line.name, text: line.text.slice(0, 120) }) : line.text);
  }
});
await start(describe);
