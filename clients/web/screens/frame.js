// What surrounds every screen of a game: the top bar, the notices about the link, the side.

import { h } from "../core/dom.js";
import { root } from "../core/http.js";
import { openDialog, redraw, tellRefusal, wide } from "../core/page.js";
import { t } from "../core/words.js";
import { can, fragment, hasRoom, link, me, watch } from "../link/sitting.js";
import { chat, unread } from "../parts/chat.js";
import { button, icon } from "../parts/controls.js";
import { lapsSoFar } from "../parts/laps.js";
import { roster } from "../parts/players.js";
import { track } from "../parts/track.js";

/** What a hand of cards can do without. @type {typeof import("./later.js") | null} */
export let later = null;

export async function loadLater() {
  later ??= await import("./later.js");
  redraw();
  return later;
}

/** A handler that needs one of them. @param {(rest: NonNullable<typeof later>) => void} use */
export const using = (use) => () => loadLater().then(use, tellRefusal);

let ticking = 0;

/** @param {View} view */
export function countdown({ deadline }) {
  if (deadline === null) return null;
  // After an outage the server allows a grace, so zero may stand for a while.
  const left = Math.max(0, Math.ceil((deadline - link.now()) / 1000));
  clearTimeout(ticking);
  ticking = setTimeout(redraw, 500);
  const clock = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
  const text =
    left > 5400 ? t("hours", { n: Math.round(left / 3600) }) : left ? clock : t("time_up");
  return h("span.countdown", { role: "timer", class: { urgent: left <= 10 } }, icon("clock"), text);
}

/** @param {View} view */
function banners(view, /** @type {string} */ kind) {
  const outside =
    kind !== "door" && !me(view) && view.phase !== "finished" && !fragment().has("tv");
  /** @param {string} text @param {Child} [action] */
  const banner = (text, action) => h("div.banner", { key: text }, h("p", null, text), action);
  return h(
    "div.banners",
    { role: "status" },
    link.state === "lost" && banner(t("link.lost")),
    link.polling && banner(t("link.proxy")),
    view.idle &&
      banner(t("idle"), can(view, "wake") && button(t("wake"), () => link.send({ type: "wake" }))),
    outside &&
      (hasRoom(view)
        ? banner(
            t("seat_free"),
            button(t("take_seat"), () => watch(false)),
          )
        : banner(t(view.settings.locked ? "error.game_locked" : "error.game_full"))),
  );
}

/** @param {View} view @param {Child} [scores] */
export function side(view, scores = [roster(view, link.presence?.online), track(view)]) {
  const label = { "aria-label": t("players") };
  return h("aside.side", label, scores, wide.matches && !fragment().has("tv") && chat(view));
}

/** @param {View} view @param {string} kind @param {Child} stage @param {Child} [beside] */
export function frame(view, kind, stage, beside) {
  const messages = wide.matches ? 0 : unread();
  const crowd = link.presence?.watching ?? 0;
  const openChat = () =>
    openDialog({ title: () => t("chat"), body: () => link.view && chat(link.view) });
  const playing = kind === "play" || kind === "replay";
  return h(
    `div.frame.${kind}`,
    null,
    h(
      "header.bar",
      null,
      h("a.brand", { href: root.href }, "Dixit"),
      h(
        "p.facts",
        null,
        playing &&
          view.round > 0 &&
          h(
            "b",
            null,
            t("round", { n: view.round }),
            view.rules.laps && `/${lapsSoFar(view, view.round).rounds}`,
          ),
        playing && view.round > 0 && h("span.roomy", null, t("pile", { n: view.pile })),
        crowd > 0 && kind !== "replay" && h("span.roomy", null, t("watching", { n: crowd })),
      ),
      kind !== "replay" && countdown(view),
      !wide.matches &&
        kind !== "door" &&
        button(t("chat"), openChat, {
          icon: "chat",
          look: "round",
          badge: messages > 0 && h("b.badge", null, messages),
        }),
      can(view, "end_game") &&
        button(
          t("host_controls"),
          using((rest) => rest.openHosting()),
          {
            icon: "crown",
            look: "round",
          },
        ),
      button(
        t("menu"),
        using((rest) => rest.openMenu()),
        {
          icon: "menu",
          look: "round",
        },
      ),
      banners(view, kind),
    ),
    beside,
    h("main.stage", { key: kind }, stage),
  );
}
