// One socket, with at most one move awaiting its answer. Each target says how frames look.
import { once } from "node:events";
import WebSocket from "ws";

export const PLAYERS = 6;
export const traffic = { bytes: 0 };

export class Seat {
  #waiting = null;

  constructor(url, onFrame) {
    this.ws = new WebSocket(url.replace("http", "ws"), {
      perMessageDeflate: false,
      skipUTF8Validation: true,
    });
    this.opened = once(this.ws, "open");
    this.ws.on("message", (data) => {
      traffic.bytes += data.length;
      onFrame(data, this);
    });
    this.ws.on("close", (code) => {
      if (!this.leaving) throw new Error(`The server closed a socket with ${code}`);
    });
  }

  /** Resolves at the next call of `wake`. */
  woken() {
    return new Promise((resolve) => {
      this.#waiting = resolve;
    });
  }

  wake() {
    const resolve = this.#waiting;
    this.#waiting = null;
    resolve?.();
  }

  ask(frame) {
    this.ws.send(frame);
    return this.woken();
  }

  leave() {
    this.leaving = true;
    this.ws.close();
  }
}

export async function post(url, body) {
  const response = await fetch(url, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });
  if (!response.ok) throw new Error(`${url}: ${response.status} ${await response.text()}`);
  return response.json();
}

/** Build six seats, one after another. */
export async function sixSeats(build) {
  const seats = [];
  for (let n = 0; n < PLAYERS; n++) seats.push(await build(n));
  return seats;
}
