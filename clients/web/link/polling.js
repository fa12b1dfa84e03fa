// Long polls that behave like the game's socket, for where a proxy lets no socket through.

import { ask, asRefusal } from "../core/http.js";

const WAIT_SECONDS = 20;

/**
 * @param {string} path
 * @param {{ token?: string, after: number, after_at?: number }} hello
 * @param {(frame: Frame) => void} receive
 * @param {() => void} lost
 * @returns {Line}
 */
export function longPolls(path, { token, after, after_at: afterAt }, receive, lost) {
  const closing = new AbortController();
  const { signal } = closing;
  /** @param {string} route @param {object} [body] */
  const call = (route, body) => ask(path + route, { token, body, signal, tries: 1 });
  /** @param {Frame} frame */
  const pass = (frame) => signal.aborted || receive(frame);
  /** @param {unknown} error @param {string} [id] */
  const passRefusal = (error, id) => {
    const { code, message, wait } = asRefusal(error);
    pass({ type: "error", id, code, message, retry_after: wait });
  };
  /** @param {number} wait @returns {Promise<Entry[]>} */
  const events = async (wait) => {
    const since = `after=${after}${afterAt ? `&after_at=${afterAt}` : ""}`;
    return (await call(`/events?${since}&wait=${wait}`)).events;
  };
  const rollCall = async () => pass({ ...(await call("/presence")), type: "presence" });

  async function follow() {
    const first = await events(0).catch((error) => {
      if (asRefusal(error).code !== "history_changed") throw error;
    });
    const [view, { now }] = await Promise.all([call(""), call("/presence")]);
    pass({ type: "welcome", view, now, resumed: first !== undefined });
    for (let news = first ?? []; !signal.aborted; news = await events(WAIT_SECONDS)) {
      const last = news.at(-1);
      if (last) {
        [after, afterAt] = [last.seq, last.at];
        pass({ type: "update", events: news, view: await call("") });
      }
      await rollCall();
    }
  }

  /** @param {unknown} error */
  function fail(error) {
    passRefusal(error);
    if (!signal.aborted) lost();
  }

  /** @param {string} id @param {unknown} command */
  async function deliver(id, command) {
    try {
      await call("/commands", { id, command });
      // As on a socket, a command's effect is seen before its ack.
      pass({ type: "update", events: [], view: await call("") });
      pass({ type: "ack", id });
    } catch (error) {
      passRefusal(error, id);
    }
  }

  let deliveries = Promise.resolve();
  follow().catch(fail);
  return {
    send({ type, id, command }) {
      if (type === "ping") rollCall().catch(fail);
      else deliveries = deliveries.then(() => deliver(String(id), command));
    },
    close: () => closing.abort(),
  };
}
