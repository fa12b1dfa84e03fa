// boardgame.io on a port, in memory or, given a URL, on Postgres.
import { createRequire } from "node:module";
import * as rules from "./rules.js";

const require = createRequire(import.meta.url);
const { ActivePlayers, INVALID_MOVE } = require("boardgame.io/core");
const { Server } = require("boardgame.io/server");
const { PostgresStore } = require("bgio-postgres");
const [port, databaseUrl] = process.argv.slice(2);

const move = (rule) => ({
  move: ({ G, playerID, random }, ...args) =>
    rule(G, Number(playerID), random.Shuffle, ...args) ? undefined : INVALID_MOVE,
  client: false,
  redact: true,
  ignoreStaleStateID: true,
});

const dixit = {
  name: "dixit",
  disableUndo: true,
  setup: ({ random }) => rules.deal(random.Shuffle),
  turn: { activePlayers: ActivePlayers.ALL },
  moves: { clue: move(rules.clue), play: move(rules.play), vote: move(rules.vote) },
  playerView: ({ G, playerID }) => {
    const { pile, discards, hands, played, votes, ...open } = G;
    const done = hands.map((_, seat) => rules.hasMoved(G, seat));
    return { ...open, pile: pile.length, hand: hands[playerID], played: played[playerID], done };
  },
};

const db = databaseUrl ? new PostgresStore(databaseUrl, { logging: false }) : undefined;
const server = Server({ games: [dixit], origins: [], db });
// `run` has no way to name a host, and would listen on every interface.
const listen = server.app.listen.bind(server.app);
server.app.listen = (_port, ready) => listen(Number(port), "127.0.0.1", ready);
await server.run(Number(port));
