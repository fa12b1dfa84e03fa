// The table's talk, and what the table itself has to report.

import { h } from "../core/dom.js";
import { tab } from "../core/memory.js";
import { t, term } from "../core/words.js";
import { can, draft, game, info, link, revise } from "../link/sitting.js";
import { button, textInput } from "./controls.js";
import { hare } from "./players.js";

const LINES_SHOWN = 200;

/** Read from the log, which still knows the names of those who have gone. */
export function chatLines() {
  /** @type {Map<unknown, import("./players.js").Marker>} */
  const people = new Map();
  return link.entries.flatMap(({ seq, event }) => {
    const id = event.type === "seats_arranged" ? event.by : (event.player ?? event.host);
    const { name = "", color = "" } = { ...people.get(id), ...event };
    people.set(id, { name, color });
    const said = event.type === "chat_posted";
    const kind = event.late === true ? "late" : event.type;
    const text = said ? event.text : id === null ? "" : term("event", kind, "", { name });
    return text ? [{ seq, name, color, text, said }] : [];
  });
}

export const unread = () =>
  chatLines().filter(({ seq, said }) => said && seq > tab.get(`read:${game}`, 0)).length;

/** @param {View} view */
export function chat(view) {
  tab.set(`read:${game}`, view.seq);
  const say = () => {
    if (draft().chat.trim()) link.send({ type: "chat", text: draft().chat });
    revise({ chat: "" });
  };
  const lines = chatLines()
    .slice(-LINES_SHOWN)
    .map((line) =>
      line.said
        ? h(
            "p",
            { key: line.seq },
            hare(line),
            h("span", null, h("bdi.name", null, line.name), " ", h("bdi", null, line.text)),
          )
        : h("p.aside", { key: line.seq }, line.text),
    );
  return h(
    "div.chat",
    null,
    h("div.log", { role: "log", tabindex: 0, "aria-label": t("chat") }, h("div", null, lines)),
    can(view, "chat") &&
      h(
        "form.row",
        { onsubmit: say },
        textInput(draft().chat, (text) => revise({ chat: text }), {
          "aria-label": t("say"),
          placeholder: t("say"),
          maxlength: info?.limits.chat_characters,
        }),
        button(t("send"), null, { icon: "send", look: "round" }),
      ),
  );
}
