// The page as a whole: redrawing, dialogs, notices, the theme and keeping the focus.

import { button } from "../parts/controls.js";
import { canvas, h } from "./dom.js";
import { asRefusal } from "./http.js";
import { device } from "./memory.js";
import { loadWords, t, term } from "./words.js";

/** @typedef {{ title: () => string, body: () => Child, kind?: string, props?: Props }} Dialog */

// For these the server's own words add a number or a reason that the catalogue cannot know.
const DETAILED = [
  "deck_too_small",
  "bad_text",
  "bad_sound",
  "limit_reached",
  "malformed",
  "ruleset_unsupported",
];

export const wide = matchMedia("(min-width: 60em) and (min-height: 32em)");
export const calm = matchMedia("(prefers-reduced-motion: reduce)");
const dark = matchMedia("(prefers-color-scheme: dark)");
const show = canvas(/** @type {Element} */ (document.getElementById("page")), redraw);

/** @type {(() => Child) | null} */
let screen = null;
/** @type {Dialog[]} */
let dialogs = [];
/** @type {{ text: string, detail?: string, refusal?: boolean } | null} */
let notice = null;
let noticeTimer = 0;
let due = false;

/** @param {() => Child} describe Says what the page shows, each time anything changes. */
export async function start(describe) {
  paintTheme();
  for (const query of [wide, dark]) query.addEventListener("change", redraw);
  await loadWords();
  screen = describe;
  draw();
}

export function redraw() {
  if (!due) setTimeout(draw);
  due = true;
}

function paintTheme() {
  const theme = device.get("theme", "") || (dark.matches ? "dark" : "light");
  document.documentElement.dataset.theme = theme;
}

function draw() {
  due = false;
  if (!screen) return;
  const focused = document.activeElement;
  paintTheme();
  show([screen(), notices(dialogs.length === 0), dialogs.map(dialogBox)]);
  if (focused && !focused.isConnected && document.activeElement === document.body) {
    const heading = document.querySelector("dialog[open] h2") ?? document.querySelector("h1");
    heading?.setAttribute("tabindex", "-1");
    /** @type {HTMLElement | null} */ (heading)?.focus({ preventScroll: true });
  }
}

/** @param {Dialog} dialog */
export function openDialog(dialog) {
  dialogs.push(dialog);
  // At once, so that the second click of a double click cannot open it again.
  draw();
}

/** Closes the topmost dialog, which gives the focus back to whatever opened it. */
export function closeDialog() {
  dialogs.pop();
  /** @type {HTMLDialogElement[]} */ ([...document.querySelectorAll("dialog[open]")])
    .pop()
    ?.close();
  draw();
}

/** @param {string} [kind] All of them, if none is given. */
export function closeDialogs(kind) {
  while (dialogs.length && (!kind || dialogs.at(-1)?.kind === kind)) closeDialog();
}

/** @type {WeakMap<Dialog, number>} */
const serials = new WeakMap();
let opened = 0;

/** @param {Dialog} dialog */
function dialogBox(dialog) {
  if (!serials.has(dialog)) serials.set(dialog, ++opened);
  return h(
    `dialog.${dialog.kind ?? "sheet"}`,
    {
      ...dialog.props,
      key: serials.get(dialog),
      "aria-label": dialog.title(),
      mounted: (/** @type {HTMLDialogElement} */ box) => box.showModal(),
      onclose: () => {
        dialogs = dialogs.filter((other) => other !== dialog);
      },
      onclick: (/** @type {Event} */ event) =>
        event.target === event.currentTarget && closeDialog(),
    },
    h(
      "div.leaf",
      null,
      h(
        "div.leaf-top",
        null,
        h("h2", null, dialog.title()),
        button(t("close"), closeDialog, { icon: "cross", look: "round" }),
      ),
      dialog.body(),
    ),
    notices(dialog === dialogs.at(-1)),
  );
}

/** Asks before something that cannot be undone. */
export function confirmFirst(
  /** @type {string} */ action,
  /** @type {string} */ consequence,
  /** @type {() => unknown} */ act,
) {
  const agree = () => {
    closeDialog();
    return act();
  };
  openDialog({
    title: () => action,
    body: () => [
      h("p", null, consequence),
      h(
        "div.row.end",
        null,
        button(t("cancel"), closeDialog),
        button(action, agree, { look: "primary" }),
      ),
    ],
  });
}

/** @param {string} text @param {{ detail?: string, refusal?: boolean }} [more] */
export function tell(text, more) {
  notice = { text, ...more };
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(dismiss, more?.refusal ? 12_000 : 4000);
  redraw();
}

export function dismiss() {
  notice = null;
  redraw();
}

/** @param {unknown} error */
export function tellRefusal(error) {
  const { code, message } = asRefusal(error);
  const detail = DETAILED.includes(code) ? message : "";
  tell(term("error", code, message || code), { detail, refusal: true });
}

/** A modal dialog hides the rest from screen readers, so each layer has its own live region. */
function notices(/** @type {boolean} */ onTop) {
  return h(
    "div.notices",
    { role: "status" },
    onTop &&
      notice &&
      h(
        "div.notice",
        { class: { refusal: notice.refusal }, role: notice.refusal && "alert", key: notice.text },
        h("p", null, notice.text, notice.detail && h("small", { lang: "en" }, notice.detail)),
        notice.refusal && button(t("close"), dismiss, { icon: "cross", look: "round" }),
      ),
  );
}
