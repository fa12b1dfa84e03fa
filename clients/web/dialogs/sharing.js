// Links to hand on: the invitation, and a seat's personal link.

import { h } from "../core/dom.js";
import { gameLink, root } from "../core/http.js";
import { openDialog, tell } from "../core/page.js";
import { t } from "../core/words.js";
import { game, info } from "../link/sitting.js";
import { button } from "../parts/controls.js";

const local = /^(localhost|127\.[\d.]+|\[::1\]|0\.0\.0\.0)$/.test(root.hostname);

/** An address on this machine means nothing to a friend's phone. @param {string} address */
const forOthers = (address) =>
  local && info?.lan_url ? address.replace(root.href, info.lan_url) : address;

/** @param {string} address */
export async function copy(address) {
  const text = forOthers(address);
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // Over plain HTTP only the old way works.
    const focused = /** @type {HTMLElement} */ (document.activeElement);
    const box = Object.assign(document.createElement("input"), {
      value: text,
      className: "clipboard",
    });
    (focused.closest("dialog") ?? document.body).append(box);
    box.focus();
    box.select();
    const copied = document.execCommand("copy");
    box.remove();
    focused.focus();
    if (!copied) return tell(t("copy_by_hand"), { refusal: true });
  }
  tell(t("copied"));
}

/** @param {string} address @param {string} label */
function linkBox(address, label) {
  const url = forOthers(address);
  const share = () => navigator.share({ title: "Dixit", url }).catch(() => {});
  const onfocus = (/** @type {Typed} */ event) => event.target.select();
  return [
    h("input.private", { type: "text", readonly: true, value: url, "aria-label": label, onfocus }),
    h(
      "div.row.centre.private",
      null,
      button(t("copy"), () => copy(address), { icon: "copy" }),
      "share" in navigator && button(t("share"), share, { icon: "share" }),
    ),
  ];
}

export function invitation() {
  const src = `${root}static/qr.svg?link=${encodeURIComponent(forOthers(gameLink(game)))}`;
  return [
    h("img.qr", { src, alt: t("qr") }),
    h(
      "p.code",
      null,
      h("small", null, t("code")),
      game.toUpperCase().replace(/(.{4})(?=.)/g, "$1 "),
    ),
    h("p.address", null, forOthers(root.href).replace(/^\w+:\/\/|\/$/g, "")),
    linkBox(gameLink(game), t("invitation")),
    local && info?.lan_url === null && h("p.only-here", null, h("small", null, t("only_here"))),
  ];
}

/** @param {Seat} seat @param {string} explanation @param {Child} [more] */
export const openPersonalLink = (seat, explanation, more) =>
  openDialog({
    title: () => t("personal_link"),
    body: () => [
      h("p", null, explanation),
      linkBox(gameLink(game, `seat=${seat.token}`), t("personal_link")),
      more,
    ],
  });
