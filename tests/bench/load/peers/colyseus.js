// Colyseus on a port. Each move is patched to the table before its ack; with "batched", once for
// all the moves that arrive in one turn of the event loop.
import { Room, Server } from "@colyseus/core";
import { StateView, schema } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import * as rules from "./rules.js";

const [port, mode] = process.argv.slice(2);
const Player = schema({
  score: "uint16",
  done: "boolean",
  played: "uint8",
  voted: "int8",
  hand: { array: "uint8", view: true },
});
const State = schema({
  round: "uint16",
  phase: "string",
  teller: "uint8",
  clue: "string",
  table: ["uint8"],
  players: [Player],
});

function shuffle(cards) {
  for (let i = cards.length - 1; i > 0; i--) {
    const j = Math.floor(Math.random() * (i + 1));
    [cards[i], cards[j]] = [cards[j], cards[i]];
  }
  return cards;
}

function mirror(shown, cards) {
  if (shown.length === cards.length) return;
  shown.clear();
  for (const card of cards) shown.push(card);
}

class Dixit extends Room {
  maxClients = 6;
  game = rules.deal(shuffle);
  owed = [];

  onCreate() {
    this.state = new State();
    for (const _ of this.game.hands) this.state.players.push(new Player());
    const moves = { clue: rules.clue, play: rules.play, vote: rules.vote };
    for (const [type, rule] of Object.entries(moves)) {
      this.onMessage(type, (client, body) => this.move(client, rule, [body].flat()));
    }
  }

  onJoin(client) {
    client.userData = this.clients.length - 1;
    client.view = new StateView();
    client.view.add(this.state.players[client.userData]);
  }

  move(client, rule, args) {
    if (!rule(this.game, client.userData, shuffle, ...args)) return client.error(400, "Refused");
    if (this.owed.push(client) > 1) return;
    if (mode === "batched") setImmediate(() => this.tell());
    else this.tell();
  }

  tell() {
    const { game, state } = this;
    Object.assign(state, {
      round: game.round,
      phase: game.phase,
      teller: game.teller,
      clue: game.clue,
    });
    mirror(state.table, game.table);
    state.players.forEach((player, seat) => {
      player.score = game.scores[seat];
      player.done = rules.hasMoved(game, seat);
      player.played = game.last?.played[seat] ?? 0;
      player.voted = game.last?.votes[seat] ?? -1;
      mirror(player.hand, game.hands[seat]);
    });
    this.broadcastPatch();
    for (const client of this.owed.splice(0)) client.send("ack");
  }
}

const server = new Server({ transport: new WebSocketTransport(), greet: false });
server.define("dixit", Dixit);
await server.listen(Number(port), "127.0.0.1");
