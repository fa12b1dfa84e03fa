// The bare aiohttp relay.
import { randomUUID } from "node:crypto";
import { Seat, sixSeats } from "../seat.js";

export async function open({ urls }) {
  const game = randomUUID();
  const seats = await sixSeats(async () => {
    const seat = new Seat(`${urls[0]}${game}`, (data) => data[9] === 0x61 && seat.wake());
    await seat.opened;
    return seat;
  });
  const move = (type) => (seat, round) =>
    seat.ask(JSON.stringify({ id: `c${round}`, command: { type, round, cards: ["teacup"] } }));
  return { seats, clue: move("give_clue"), play: move("play_cards"), vote: move("vote") };
}
