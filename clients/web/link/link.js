// Follows one game through drops and restarts, and delivers each command exactly once.

import { ask, asRefusal, freshId, Refusal, retryable, root, toJson } from "../core/http.js";
import { tab } from "../core/memory.js";

const QUIET_MS = 10_000;
const ANSWER_MS = 5000;
const CONNECT_MS = 10_000;
const FINAL = ["bad_token", "token_revoked", "game_not_found", "unsupported_protocol"];

/**
 * @typedef {object} Listener
 * @property {(news: Entry[]) => void} changed `news` leaves out what was there at the first look.
 * @property {(refusal: Refusal, command: Command | undefined) => void} refused
 * @property {(refusal: Refusal) => void} ended Coming back would not help.
 * @property {() => void} recovered
 */

export class Link {
  /** @type {View | null} */
  view = null;
  /** The whole log, as this seat may see it. @type {Entry[]} */
  entries = [];
  /** @type {{ online: string[], watching: number } | null} */
  presence = null;
  /** @type {"connecting" | "live" | "lost"} */
  state = "connecting";
  /** Sockets fail although HTTP works, so long polls stand in. */
  polling = false;
  /** @type {Line | null} */
  #line = null;
  #skew = 0;
  #heard = 0;
  #timer = 0;
  #failures = 0;
  #blocked = 0;
  #known = 0;
  #closing = new AbortController();

  /** @param {string} game @param {string | undefined} token @param {Listener} listener */
  constructor(game, token, listener) {
    this.path = `games/${encodeURIComponent(game)}`;
    this.token = token;
    this.listener = listener;
    this.outboxKey = `outbox:${game}:${token}`;
    /** Commands not yet answered. @type {{ id: string, command: Command }[]} */
    this.outbox = tab.get(this.outboxKey, []);
    const { signal } = this.#closing;
    document.addEventListener("visibilitychange", () => this.#wake(), { signal });
    for (const name of ["online", "pageshow"])
      addEventListener(name, () => this.#wake(), { signal });
    this.#connect();
  }

  /** The server's clock. */
  now() {
    return Date.now() + this.#skew;
  }

  /** @param {Command} command */
  send(command) {
    const letter = { id: freshId(), command };
    this.outbox.push(letter);
    tab.set(this.outboxKey, this.outbox);
    this.#post(letter.id);
  }

  /** @param {string[]} types */
  sending(...types) {
    return this.outbox.some(({ command }) => types.includes(command.type));
  }

  close() {
    this.#closing.abort();
    this.#hangUp();
  }

  #hangUp() {
    clearTimeout(this.#timer);
    this.#line?.close();
    this.#line = null;
  }

  /** @param {number} delay @param {() => void} act */
  #after(delay, act) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(act, delay);
  }

  async #connect() {
    this.#hangUp();
    if (this.state === "live") this.state = "connecting";
    this.#after(CONNECT_MS, () => this.#lost(this.#line !== null && !this.polling));
    const last = this.entries.at(-1);
    const resume = { after: last?.seq ?? 0, after_at: last?.at };
    const hello = { type: "hello", protocol: 1, token: this.token, views: true, ...resume };
    if (this.polling) {
      const { longPolls } = await import("./polling.js");
      if (this.#line || this.#closing.signal.aborted) return;
      this.#line = longPolls(
        this.path,
        hello,
        (frame) => this.#receive(frame),
        () => this.#lost(),
      );
      return;
    }
    const socket = new WebSocket(new URL(`v1/${this.path}/ws`, root).href.replace("http", "ws"));
    let opened = false;
    socket.onopen = () => {
      opened = true;
      this.polling = false;
      socket.send(toJson(hello));
    };
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onclose = () => this.#lost(!opened);
    this.#line = {
      send: (frame) => socket.send(toJson(frame)),
      close() {
        socket.onopen = socket.onmessage = socket.onclose = null;
        socket.close();
      },
    };
  }

  /** @param {boolean} [neverOpened] */
  async #lost(neverOpened) {
    this.#hangUp();
    const pause = Math.min(250 * 2 ** this.#failures++, 3000) * (0.5 + Math.random() / 2);
    this.#after(pause, () => this.#connect());
    if (this.view || this.#failures > 3) this.state = "lost";
    this.listener.changed([]);
    if (!neverOpened) {
      this.polling = false;
      return;
    }
    const answer = await ask(`${this.path}/ws`, { tries: 1 }).catch(asRefusal);
    // Once could be a server that came up between the socket and the question.
    this.#blocked = answer.code === "upgrade_required" ? this.#blocked + 1 : 0;
    if (this.#blocked >= 2 && this.state !== "live") this.polling = true;
  }

  /** A phone that slept has a socket that looks open and is not. */
  #wake() {
    if (document.hidden) return;
    const slept = Date.now() - this.#heard > QUIET_MS + ANSWER_MS;
    if (this.state === "lost" || (this.state === "live" && slept)) this.#connect();
    else if (this.state === "live") this.#ping();
  }

  #ping() {
    this.#line?.send({ type: "ping" });
    this.#after(ANSWER_MS, () => this.#lost());
  }

  /** @param {string} id */
  #post(id) {
    const letter = this.outbox.find((waiting) => waiting.id === id);
    if (!letter || this.state !== "live") return;
    this.#line?.send({ type: "command", ...letter });
    this.#after(ANSWER_MS, () => this.#ping());
  }

  /** @param {string | undefined} id */
  #settle(id) {
    const letter = this.outbox.find((waiting) => waiting.id === id);
    this.outbox = this.outbox.filter((waiting) => waiting !== letter);
    tab.set(this.outboxKey, this.outbox.length ? this.outbox : null);
    return letter?.command;
  }

  /** @param {Frame} frame */
  #receive(frame) {
    this.#heard = Date.now();
    this.#after(QUIET_MS, () => this.#ping());
    if ("now" in frame) this.#skew = frame.now - Date.now();
    if (frame.type === "welcome") this.#welcome(frame);
    else if (frame.type === "presence") this.presence = frame;
    else if (frame.type === "ack") this.#settle(frame.id);
    else if (frame.type === "error") this.#refused(frame);
    else if (frame.type === "update") {
      this.entries.push(...frame.events);
      if (frame.view && frame.view.seq >= (this.view?.seq ?? 0)) this.view = frame.view;
    }
    const news = frame.type === "update" ? frame.events.filter(({ seq }) => seq > this.#known) : [];
    if (!this.#closing.signal.aborted) this.listener.changed(news);
  }

  /** @param {Frame & { type: "welcome" }} welcome */
  #welcome({ view, resumed }) {
    if (!this.view || !resumed) this.#known = view.seq;
    this.view = view;
    if (!resumed && this.entries.length) {
      // The database was restored to an earlier state: read its log afresh.
      this.entries = [];
      this.#connect();
      return;
    }
    if (this.state === "lost") this.listener.recovered();
    this.state = "live";
    this.#failures = this.#blocked = 0;
    for (const { id } of this.outbox) this.#post(id);
  }

  /** @param {Frame & { type: "error" }} error */
  #refused({ id, code, message, retry_after: wait = 1 }) {
    const refusal = new Refusal(code, message);
    if (FINAL.includes(code)) {
      this.close();
      this.listener.ended(refusal);
    } else if (id && retryable(code)) {
      setTimeout(() => this.#post(id), wait * 1000);
    } else if (id) {
      this.listener.refused(refusal, this.#settle(id));
    }
  }
}
