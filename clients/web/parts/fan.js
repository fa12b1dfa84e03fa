// A few of a deck's cards, held out as an ornament.

import { h } from "../core/dom.js";
import { deck, picture } from "./cards.js";

const luck = Math.random();

/** @param {string} id */
export function fan(id) {
  const cards = id ? [...deck(id).keys()] : [];
  const held = [-2, -1, 0, 1, 2].map((place) => {
    const card = cards[Math.floor(((luck + (place + 2) / 5) % 1) * cards.length)];
    return card && h("span", { style: { "--i": place } }, picture(id, card));
  });
  return h("div.fan", { "aria-hidden": true }, held);
}
