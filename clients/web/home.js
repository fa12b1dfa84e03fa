// The front page: start a game, join one by its code, or go back to one.

import { h } from "./core/dom.js";
import { ask, askForSeat, asRefusal, gameLink, Refusal } from "./core/http.js";
import { device, forgetSeat, holdSeat, knownSeats } from "./core/memory.js";
import { redraw, start, tellRefusal } from "./core/page.js";
import { listed, t, term } from "./core/words.js";
import { preferences, rules } from "./dialogs/rules.js";
import { button, field, textInput } from "./parts/controls.js";
import { fan } from "./parts/fan.js";
import { about, playable, RULESETS } from "./parts/rulesets.js";

/** @typedef {GameSummary & { seat?: Seat }} Listing */

const typed = { name: device.get("name", ""), code: "", key: "" };
/** @type {Info | null} */
let info = null;
let deck = "";
let creating = false;
/** @type {Listing[]} */
let mine = [];
/** @type {Record<string, { games: Listing[], next: string | null }>} */
const lists = {};

async function create() {
  if (creating) return;
  creating = true;
  try {
    const headers = typed.key ? { "Creation-Key": typed.key } : undefined;
    const body = { name: typed.name, rulesets: RULESETS };
    const seat = await askForSeat("games", { body, headers });
    device.set("name", typed.name);
    holdSeat({ ...seat, name: typed.name });
    location.assign(gameLink(seat.game));
  } catch (error) {
    tellRefusal(error);
  }
  creating = false;
}

async function join() {
  const game = typed.code.replace(/^.*\/g\/|[#?].*|[^a-z0-9]/gi, "").toLowerCase();
  if (!game) return tellRefusal(new Refusal("game_not_found"));
  await ask(`games/${game}`).then(() => location.assign(gameLink(game)), tellRefusal);
}

/** @param {string} status */
async function list(status) {
  const { games = [], next } = lists[status] ?? {};
  const page = await ask(`games?status=${status}&limit=6${next ? `&cursor=${next}` : ""}`);
  lists[status] = { games: [...games, ...page.games], next: page.next };
}

/** Asked as a spectator, since a token would show its owner as online. @param {Seat} seat @returns {Promise<Listing[]>} */
async function lookUp(seat) {
  try {
    /** @type {View} */
    const { game, phase, round, players, settings } = await ask(`games/${seat.game}`);
    const present = players.filter(({ standing }) => standing !== "left");
    if (seat.player && !present.some(({ id }) => id === seat.player)) return [];
    const names = present.map(({ name }) => name);
    return [{ game, round, seat, status: phase, ruleset: settings.ruleset, players: names }];
  } catch (error) {
    if (asRefusal(error).code === "game_not_found") forgetSeat(seat);
    return [];
  }
}

/** @param {Word} title @param {Listing[]} games @param {string[]} [statuses] */
function shelf(title, games, statuses = []) {
  const rows = games.map(({ game, status, ruleset, round, players, seat }) => {
    const state =
      status === "finished" ? t("game_over") : round ? t("round", { n: round }) : t("gathering");
    const action =
      seat && status !== "finished" ? t("continue_as", { name: seat.name ?? "…" }) : state;
    const line = `${term("ruleset", ruleset)} · ${action}`;
    const props = { href: gameLink(game), onclick: () => seat && holdSeat(seat) };
    return h(
      "li",
      null,
      h("a", props, h("b", null, listed(players) || game), h("small", null, line)),
    );
  });
  const more = statuses.filter((status) => lists[status]?.next);
  const showMore =
    more.length > 0 && button(t("more"), () => Promise.all(more.map(list)).catch(tellRefusal));
  return (
    rows.length > 0 &&
    h("section.panel", { key: title }, h("h2", null, t(title)), h("ul.games", null, rows), showMore)
  );
}

/** @param {keyof typeof typed} name @param {Word} label @param {Props} [props] */
const input = (name, label, props) =>
  field(
    t(label),
    textInput(typed[name], (text) => Object.assign(typed, { [name]: text }), {
      required: true,
      ...props,
    }),
  );

function describe() {
  const others = (/** @type {string} */ status) =>
    (lists[status]?.games ?? []).filter(({ game }) => !mine.some((own) => own.game === game));
  const over = mine.filter(({ status }) => status === "finished");
  return h(
    "main.home",
    null,
    h("div.hero", null, fan(deck), h("h1.brand", null, "Dixit"), h("p", null, t("tagline"))),
    h(
      "div.panel.begin",
      null,
      h(
        "form",
        { onsubmit: create },
        input("name", "your_name", {
          maxlength: info?.limits.name_characters,
          autocomplete: "nickname",
        }),
        info?.creation_key_required &&
          input("key", "creation_key", { type: "password", pattern: "[ -~]+" }),
        button(t("new_game"), null, { look: "primary", off: creating }),
      ),
      h(
        "form.row",
        { onsubmit: join },
        input("code", "have_code", { autocapitalize: "characters" }),
        button(t("join"), null),
      ),
    ),
    h(
      "div.panels",
      null,
      shelf(
        "your_games",
        mine.filter((own) => !over.includes(own)),
      ),
      shelf("open_games", [...others("lobby"), ...others("playing")], ["lobby", "playing"]),
      shelf("past_games", [...over.slice(0, 6), ...others("finished")], ["finished"]),
    ),
    h("section.how", null, h("h2", null, t("how_to_play")), rules()),
    h(
      "section.how",
      null,
      h("h2", null, t("the_games")),
      h(
        "ul.rulesets",
        null,
        playable(info).map((game) => h("li", null, about(game))),
      ),
    ),
    preferences(),
  );
}

const loads = [
  async () => {
    [info, deck] = await Promise.all([ask("info"), ask("decks").then(({ decks }) => decks[0].id)]);
  },
  async () => {
    mine = (await Promise.all(knownSeats().map(lookUp))).flat();
  },
  ...["lobby", "playing", "finished"].map((status) => () => list(status)),
];
for (const load of loads) load().then(redraw, tellRefusal);
await start(describe);
