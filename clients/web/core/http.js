// Requests to the server, at addresses relative to wherever this file was served from.

export const root = new URL("../../../", import.meta.url);

/** @param {string} game @param {string} [fragment] */
export const gameLink = (game, fragment) =>
  new URL(`g/${encodeURIComponent(game)}${fragment ? `#${fragment}` : ""}`, root).href;

/** @param {string} code */
export const retryable = (code) =>
  ["rate_limited", "unavailable", "internal", "unreachable"].includes(code);

/** The server's no, or `unreachable` when there was no answer. */
export class Refusal extends Error {
  /** @param {string} code @param {string} [detail] @param {number} [wait] Seconds. */
  constructor(code, detail = "", wait = 1) {
    super(detail);
    this.code = code;
    this.wait = wait;
  }
}

/** @param {unknown} error */
export const asRefusal = (error) => (error instanceof Refusal ? error : new Refusal("unreachable"));

/** Over plain HTTP there is no `crypto.randomUUID`. */
export const freshId = () =>
  Array.from(crypto.getRandomValues(new Uint32Array(4)), (n) => n.toString(36)).join("-");

/** Half of an emoji, as `maxlength` can leave behind, is not text that the server can read. */
export const toJson = (/** @type {unknown} */ message) =>
  JSON.stringify(message, (_, v) => (typeof v === "string" ? v.replace(/\p{Cs}/gu, "") : v));

/**
 * @typedef {object} Asking
 * @property {object} [body] Makes it a POST.
 * @property {string} [token]
 * @property {Record<string, string>} [headers]
 * @property {number} [tries] All are sent under one Idempotency-Key.
 * @property {AbortSignal} [signal]
 */

/** @param {string} path Below `v1/`. @param {Asking} [asking] @returns {Promise<any>} */
export async function ask(path, { body, token, headers, tries = 4, signal } = {}) {
  const sent = { ...headers };
  if (token) sent.Authorization = `Bearer ${token}`;
  if (body) sent["Idempotency-Key"] ??= freshId();
  if (body && !(body instanceof Blob)) sent["Content-Type"] = "application/json";
  for (let attempt = 1; ; attempt++) {
    try {
      const response = await fetch(new URL(`v1/${path}`, root), {
        method: body ? "POST" : "GET",
        headers: sent,
        body: body instanceof Blob ? body : toJson(body),
        signal: signal ?? AbortSignal.timeout(30_000),
      });
      const answer = await response.json();
      if (response.ok) return answer;
      throw new Refusal(answer.code ?? "unreachable", answer.detail, answer.retry_after);
    } catch (error) {
      const refusal = asRefusal(error);
      if (attempt >= tries || !retryable(refusal.code)) throw refusal;
      await new Promise((resume) => setTimeout(resume, refusal.wait * 1000));
    }
  }
}

/** @type {Map<string, string>} */
const keys = new Map();

/**
 * A request that hands out a seat. Made again after it failed, it still yields only one.
 * @param {string} path @param {Asking} asking @returns {Promise<Seat>}
 */
export async function askForSeat(path, asking) {
  const wish = toJson([path, asking.body]);
  const key = keys.get(wish) ?? freshId();
  keys.set(wish, key);
  const seat = await ask(path, {
    ...asking,
    headers: { ...asking.headers, "Idempotency-Key": key },
  });
  keys.delete(wish);
  return seat;
}
