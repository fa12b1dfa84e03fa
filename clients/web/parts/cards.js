// The deck's pictures: a spread of cards, and the zoom.

import { h } from "../core/dom.js";
import { ask, root } from "../core/http.js";
import { closeDialog, openDialog, redraw, tellRefusal, wide } from "../core/page.js";
import { t } from "../core/words.js";
import { button } from "./controls.js";

/** @typedef {{ id: string, number?: number, tag?: string, under?: Child, class?: Props }} Laid */
/** @typedef {{ open: string[], chosen: string[], pick: (card: string) => void }} Choosing */

/** @type {Map<string, Map<string, Card>>} */
const decks = new Map();
/** Full pictures that have arrived. Until then a thumbnail stands in. */
const sharp = new Set();

/** Empty until the deck has arrived. @param {string} id */
export function deck(id) {
  const cards = decks.get(id) ?? new Map();
  if (!decks.has(id)) {
    decks.set(id, cards);
    ask(`decks/${encodeURIComponent(id)}`, { tries: Infinity }).then((answer) => {
      for (const card of answer.cards) cards.set(card.id, card);
      redraw();
    }, tellRefusal);
  }
  return /** @type {Map<string, Card>} */ (cards);
}

/** @param {string} deckId @param {string} id @param {Props} [props] */
export function picture(deckId, id, props) {
  const card = deck(deckId).get(id);
  if (!card) return h("span.picture", { role: "img", "aria-label": t("card") });
  const address = (/** @type {string} */ path) => new URL(path, `${root}v1/decks/`).href;
  /** @param {{ target: HTMLImageElement }} event */
  const onload = async ({ target }) => {
    if (sharp.has(card.image) || target.width * devicePixelRatio <= target.naturalWidth) return;
    // The other thumbnails come first.
    await new Promise((resume) => setTimeout(resume, 500));
    const full = Object.assign(new Image(), { src: address(card.image), fetchPriority: "low" });
    await full.decode().then(
      () => sharp.add(card.image),
      () => {},
    );
  };
  /** @param {{ target: HTMLImageElement }} event */
  const onerror = ({ target }) => {
    setTimeout(() => target.isConnected && target.setAttribute("src", target.src), 2000);
  };
  const src = address(sharp.has(card.image) ? card.image : card.thumbnail);
  const alt = card.description || t("card");
  return h("img.picture", { key: id, ...props, alt, draggable: "false", onload, onerror, src });
}

/**
 * A list of card-shaped things, as large as the room allows.
 * @param {string} key @param {string} label @param {Sketch[]} items @param {number} [below] In rem.
 */
export function spread(key, label, items, below = 0) {
  const count = items.length;
  /** @param {HTMLElement} room */
  const fit = (room) =>
    new ResizeObserver(() => {
      if (!wide.matches || !room.isConnected) return;
      const rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
      const [width, columns] = [1, 2, 3]
        .map((rows) => {
          const across = Math.ceil(count / rows);
          const tall = ((room.clientHeight - rem) / rows - (1 + below) * rem) / 1.5;
          return [Math.min((room.clientWidth - rem) / across - rem, tall), across];
        })
        // A further row has to earn its place.
        .reduce((best, next) => (next[0] > best[0] * 1.08 ? next : best));
      room.style.setProperty("--width", `${Math.floor(Math.max(width, 5.5 * rem))}px`);
      room.style.setProperty("--columns", `${columns}`);
    }).observe(room);
  const props = { key: `${key}:${count}:${below}`, mounted: fit, class: { many: count > 8 } };
  return h("div.spread", props, h("ul", { "aria-label": label }, items));
}

/** @param {string} deckId @param {Laid[]} laid @param {() => Choosing | null} [choosing] */
export function cardItems(deckId, laid, choosing) {
  const choice = choosing?.();
  return laid.map(({ id, number, tag, under, ...rest }, index) => {
    const open = choice?.open.includes(id) ?? false;
    const enlarge = () => zoom(deckId, laid, index, choosing);
    return h(
      "li.card",
      { key: id, class: { ...rest.class, barred: choice && !open }, style: { "--i": index } },
      h(
        "button.face",
        {
          type: "button",
          "aria-pressed": open ? choice?.chosen.includes(id) : null,
          onclick: open ? () => choice?.pick(id) : enlarge,
        },
        number && h("span.number", null, number),
        picture(deckId, id, { loading: laid.length > 20 ? "lazy" : null }),
        tag && h("span.tag", null, tag),
      ),
      open && button(t("enlarge", { n: index + 1 }), enlarge, { icon: "zoom", look: "round.lens" }),
      under,
    );
  });
}

/** A hand that is not picked up until the clue. Nobody is told its cards before then. */
export const faceDown = () =>
  Array.from({ length: 5 }, () =>
    h("li.card", null, h("div.place.down", { role: "img", "aria-label": t("face_down") })),
  );

/** @param {string} deckId @param {Laid[]} laid @param {number} index @param {() => Choosing | null} [choosing] */
export function zoom(deckId, laid, index, choosing) {
  let touched = 0;
  const turn = (/** @type {number} */ by) => {
    index = (index + by + laid.length) % laid.length;
  };
  openDialog({
    kind: "zoom",
    title: () => t("card_of", { n: index + 1, all: laid.length }),
    props: {
      onkeydown: (/** @type {KeyboardEvent} */ { key }) =>
        turn(Number(key === "ArrowRight") - Number(key === "ArrowLeft")),
      onpointerdown: (/** @type {PointerEvent} */ event) => {
        touched = event.clientX;
      },
      onpointerup: (/** @type {PointerEvent} */ { clientX }) =>
        Math.abs(clientX - touched) > 50 && turn(Math.sign(touched - clientX)),
    },
    body() {
      const { id } = laid[index];
      const choice = choosing?.();
      const choose = () => {
        if (!choice?.chosen.includes(id)) choice?.pick(id);
        closeDialog();
      };
      return [
        h("div", { "aria-live": "polite" }, picture(deckId, id)),
        h(
          "div.row.apart",
          null,
          button(t("previous"), () => turn(-1), { icon: "left", look: "round" }),
          choice?.open.includes(id) && button(t("choose_this"), choose, { look: "primary" }),
          button(t("next"), () => turn(1), { icon: "right", look: "round" }),
        ),
      ];
    },
  });
}
