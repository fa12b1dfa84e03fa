// The reader's language.

import { device } from "./memory.js";

export const LANGUAGES = { en: "English", fr: "Français", de: "Deutsch", es: "Español" };

/** @type {Record<string, string>} */
let catalogue = {};
export let language = "en";

export async function loadWords() {
  const wishes = [device.get("language", ""), ...navigator.languages].map((l) => l.slice(0, 2));
  const chosen = wishes.find((wish) => wish in LANGUAGES) ?? "en";
  catalogue = await (await fetch(new URL(`../words/${chosen}.json`, import.meta.url))).json();
  language = document.documentElement.lang = chosen;
}

/**
 * An entry written `one|other` is chosen by `values.n`.
 * @param {Word} word @param {Record<string, string | number>} [values]
 */
export function t(word, values = {}) {
  const [one, other = one] = (catalogue[word] ?? word).split("|");
  const single = other === one || new Intl.PluralRules(language).select(Number(values.n)) === "one";
  return (single ? one : other).replace(/\{(\w+)\}/g, (_, name) => isolated(`${values[name]}`));
}

/**
 * The words for a value from the server, which may be newer than this client.
 * @param {string} family @param {string | null} value @param {string} [otherwise]
 * @param {Record<string, string | number>} [values]
 */
export function term(family, value, otherwise = value ?? "", values = {}) {
  const word = /** @type {Word} */ (`${family}.${value}`);
  return word in catalogue ? t(word, values) : otherwise;
}

/** @param {string[]} names @param {"and" | "or"} [link] */
export function listed(names, link = "and") {
  const type = link === "or" ? "disjunction" : "conjunction";
  return new Intl.ListFormat(language, { type }).format(names.map(isolated));
}

/** Keeps a right-to-left name from reordering the sentence around it. @param {string} text */
export const isolated = (text) => (/[^ -\u052f]/.test(text) ? `\u2068${text}\u2069` : text);
