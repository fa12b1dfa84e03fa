// boardgame.io, spoken to without its client. A move's ack is the update that logs it.
import { post, Seat, sixSeats } from "../seat.js";

const event = (...parts) => `42/dixit,${JSON.stringify(parts)}`;

export async function open({ urls: [url] }) {
  const { matchID } = await post(`${url}games/dixit/create`, { numPlayers: 6 });
  // All join before any connects: on Postgres, a connection can overwrite a join's credentials.
  const joined = await sixSeats((n) =>
    post(`${url}games/dixit/${matchID}/join`, { playerID: String(n), playerName: `Player ${n}` }),
  );
  const seats = await sixSeats(async (n) => {
    const { playerID, playerCredentials } = joined[n];
    const seat = new Seat(`${url}socket.io/?EIO=4&transport=websocket`, (data) => {
      const start = data.latin1Slice(0, Math.min(data.length, 17));
      if (start === "2") seat.ws.send("3");
      else if (start.startsWith("0")) seat.ws.send("40/dixit,");
      else if (start.startsWith("40"))
        seat.ws.send(event("sync", matchID, playerID, playerCredentials, 6));
      else if (start.includes('"sync"') || data.includes(`"playerID":"${n}"`)) seat.wake();
    });
    await seat.woken();
    return Object.assign(seat, { playerID, credentials: playerCredentials });
  });
  const move =
    (type, ...args) =>
    (seat) => {
      const { playerID, credentials } = seat;
      const action = { type: "MAKE_MOVE", payload: { type, args, playerID, credentials } };
      return seat.ask(event("update", action, 0, matchID, playerID));
    };
  return {
    seats,
    clue: move("clue", 0, "Far from home"),
    play: move("play", 0),
    vote: move("vote", 0),
  };
}
