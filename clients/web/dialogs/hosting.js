// What the host can do for the table, and for each seat.

import { h } from "../core/dom.js";
import { askForSeat } from "../core/http.js";
import { closeDialog, closeDialogs, confirmFirst, openDialog, tellRefusal } from "../core/page.js";
import { t } from "../core/words.js";
import { can, link } from "../link/sitting.js";
import { button, icon } from "../parts/controls.js";
import { hare, seating, status } from "../parts/players.js";
import { settings } from "./settings.js";
import { openPersonalLink } from "./sharing.js";

/** @param {Command} command */
const sending = (command) => () => {
  closeDialog();
  link.send(command);
};

/** @param {View} view */
export const addBot = (view) =>
  can(view, "add_bot") &&
  button(t("add_bot"), () => link.send({ type: "add_bot" }), { icon: "plus" });

/** @param {View} view @param {Player} player */
function openSeat(view, { id, name, bot, standing }) {
  const reissue = () =>
    askForSeat(`${link.path}/players/${id}/token`, { body: {}, token: link.token }).then(
      (seat) => openPersonalLink(seat, t("give_link", { name })),
      tellRefusal,
    );
  const remove = sending({ type: "remove_player", player: id });
  const present = [
    !bot && button(t("pass_host"), sending({ type: "pass_host", player: id }), { icon: "crown" }),
    !bot &&
      button(t("new_link"), () => confirmFirst(t("new_link"), t("new_link_warning"), reissue), {
        icon: "phone",
      }),
    button(
      t("remove"),
      view.phase === "lobby" ? remove : () => confirmFirst(t("remove"), t("no_return"), remove),
      { icon: "door" },
    ),
  ];
  const standIn = button(t("stand_in"), sending({ type: "add_bot", replaces: id }), {
    icon: "bot",
  });
  openDialog({ title: () => name, body: () => (standing === "left" ? standIn : present) });
}

/** @param {View} view */
export function seatList(view) {
  const row = (/** @type {Player} */ player) => {
    const [word, mark] =
      status(view, player, link.presence?.online) ??
      (player.id === view.host ? ["seat.host", "crown"] : []);
    const you = player.id === view.you?.player;
    return h(
      "li",
      { key: player.id, class: { you } },
      hare(player),
      h("bdi.name", null, player.name),
      word && mark && h("span.state", null, icon(mark), t(word)),
      !you &&
        can(view, player.standing === "left" ? "add_bot" : "end_game") &&
        button(t("manage", { name: player.name }), () => openSeat(view, player), {
          icon: "more",
          look: "round",
        }),
    );
  };
  return seating(view, "ul.roster.seats", row);
}

export const openHosting = () =>
  openDialog({
    title: () => t("host_controls"),
    body() {
      const { view } = link;
      if (!view || !can(view, "end_game")) return h("p", null, t("error.not_host"));
      // Bound to the phase on show, so that a late click cannot skip the next one.
      const moveOn = sending({ type: "move_on", round: view.round, phase: view.phase });
      const end = () => {
        closeDialogs();
        link.send({ type: "end_game" });
      };
      return [
        can(view, "move_on") &&
          button(t("move_on"), () => confirmFirst(t("move_on"), t("move_on_warning"), moveOn), {
            icon: "last",
          }),
        seatList(view),
        addBot(view),
        settings(view),
        button(t("end_game"), () => confirmFirst(t("end_game"), t("no_return"), end), {
          icon: "flag",
        }),
      ];
    },
  });
