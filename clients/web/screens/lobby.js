// Before the cards: taking a seat, and waiting for the host to deal.

import { h } from "../core/dom.js";
import { askForSeat, asRefusal } from "../core/http.js";
import { device, knownSeats } from "../core/memory.js";
import { dismiss, openDialog, tellRefusal, wide } from "../core/page.js";
import { listed, t, term } from "../core/words.js";
import { addBot, seatList } from "../dialogs/hosting.js";
import { openPartners } from "../dialogs/partners.js";
import { openRules } from "../dialogs/rules.js";
import { change, settings, summary, wanted } from "../dialogs/settings.js";
import { invitation } from "../dialogs/sharing.js";
import { can, game, hasRoom, info, link, me, seat, sit, watch } from "../link/sitting.js";
import { cardItems, deck } from "../parts/cards.js";
import { button, field, textInput } from "../parts/controls.js";
import { fan } from "../parts/fan.js";
import { hare, who } from "../parts/players.js";
import { about, playable, RULESETS, rulesetChoice } from "../parts/rulesets.js";
import { frame, side } from "./frame.js";

let name = device.get("name", "");
let wish = "";
let joining = false;

/** Seats that other tabs of this browser hold, or held. */
export const seatsHere = () =>
  knownSeats().filter((known) => known.game === game && known.token !== seat?.token);

/** @param {View} view @param {string} color */
const taken = (view, color) => view.players.some((p) => p.color === color && p.standing !== "left");

/** @param {View} view @param {string} chosen @param {(color: string) => unknown} choose */
function colors(view, chosen, choose) {
  const options = (info?.colors ?? []).map((color) => {
    const props = {
      type: "radio",
      name: "color",
      checked: color === chosen,
      disabled: color !== chosen && taken(view, color),
    };
    const input = h("input", {
      ...props,
      "aria-label": term("color", color),
      onchange: () => choose(color),
    });
    return h("label", { title: term("color", color) }, input, hare({ name: "", color }));
  });
  return h("fieldset.colors", null, h("legend", null, t("your_color")), options);
}

/** @param {View} view */
export function door(view) {
  const color = wish && !taken(view, wish) ? wish : "";
  const join = async () => {
    if (joining) return;
    joining = true;
    try {
      dismiss();
      device.set("name", name);
      const body = { name, color: color || null, rulesets: RULESETS };
      sit(await askForSeat(`${link.path}/players`, { body }));
    } catch (error) {
      if (asRefusal(error).code === "game_full") watch(true);
      tellRefusal(error);
    }
    joining = false;
  };
  const type = (/** @type {string} */ typed) => {
    name = typed;
  };
  const pick = (/** @type {string} */ picked) => {
    wish = picked;
  };
  const names = listed(view.players.filter((p) => p.standing !== "left").map((p) => p.name));
  return frame(view, "door", [
    fan(view.settings.deck),
    h(
      "div.prompt",
      null,
      h("h1", null, t("invited")),
      names && h("p", null, t("at_table", { names })),
    ),
    h("p.billing", null, about(view.rules)),
    h(
      "form.panel",
      { onsubmit: join },
      seatsHere().map((known) =>
        button(t("continue_as", { name: known.name ?? "…" }), () => sit(known), {
          look: "primary",
        }),
      ),
      hasRoom(view) && [
        field(
          t("your_name"),
          textInput(name, type, {
            required: true,
            maxlength: info?.limits.name_characters,
            autocomplete: "nickname",
          }),
        ),
        colors(view, color, pick),
        button(t("take_seat"), null, {
          look: seatsHere().length ? "plain" : "primary",
          off: joining,
        }),
      ],
      h(
        "div.row.centre",
        null,
        button(t("just_watch"), () => watch(true), { icon: "eye", look: "quiet" }),
        button(t("how_to_play"), () => openRules(view.settings.ruleset), {
          icon: "book",
          look: "quiet",
        }),
      ),
    ),
  ]);
}

/** What the start is waiting for. @param {View} view */
function holdUp(view) {
  const lacking = view.rules.min_players - view.players.length;
  if (lacking > 0) return t("need_players", { n: lacking });
  if (view.rules.teams && view.players.length % 2) return t("need_even");
  return can(view, "start_game")
    ? t("ready")
    : t("host_starts", { name: who(view, view.host).name });
}

/** @param {View} view */
export function lobby(view) {
  const { deck: id } = view.settings;
  const hosting = can(view, "change_settings");
  const preview = () =>
    openDialog({
      kind: "gallery",
      title: () => t("deck"),
      body: () => h("ul", null, cardItems(id, [...deck(id).values()])),
    });
  const color =
    link.outbox.findLast(({ command }) => command.color)?.command.color ?? me(view)?.color;
  const start = button(t("start"), () => link.send({ type: "start_game" }), {
    look: "primary",
    off: !can(view, "start_game") || link.sending("start_game"),
  });
  const stage = [
    h("div.prompt", null, h("h1", null, t("gathering")), h("p", { role: "status" }, holdUp(view))),
    hosting
      ? rulesetChoice(playable(info), wanted(view).ruleset, (ruleset) => change({ ruleset }))
      : h("p.billing", { role: "status" }, about(view.rules)),
    h(
      "div.panels",
      null,
      h(
        "section.panel.invitation",
        { class: { second: !hosting } },
        h("h2", null, t("invite")),
        invitation(),
      ),
      h(
        "section.panel",
        null,
        h(
          "h2",
          null,
          t("players"),
          h("small", null, `${view.players.length} / ${view.rules.max_players}`),
        ),
        seatList(view),
        view.rules.teams &&
          can(view, "arrange_seats") &&
          view.players.length > 2 &&
          button(t("partners"), openPartners),
        can(view, "change_color") &&
          colors(view, `${color}`, (to) => link.send({ type: "change_color", color: to })),
      ),
      h(
        "section.panel.private",
        null,
        h("h2", null, t("this_game")),
        fan(id),
        summary(view),
        h(
          "div.row.centre",
          null,
          button(t("see_deck"), preview, { icon: "cards" }),
          button(t("how_to_play"), () => openRules(view.settings.ruleset), { icon: "book" }),
        ),
        hosting && h("details", null, h("summary", null, t("settings")), settings(view)),
      ),
    ),
    hosting && h("div.dock", null, addBot(view), start),
  ];
  return frame(view, "lobby", stage, wide.matches && side(view, null));
}
