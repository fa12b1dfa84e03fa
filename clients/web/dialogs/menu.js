// What any player or spectator may want during a game.

import { h } from "../core/dom.js";
import { askForSeat, gameLink } from "../core/http.js";
import { forgetSeat } from "../core/memory.js";
import { closeDialogs, confirmFirst, openDialog, tellRefusal } from "../core/page.js";
import { t } from "../core/words.js";
import { can, game, link, seat, sit, watch } from "../link/sitting.js";
import { button } from "../parts/controls.js";
import { track } from "../parts/track.js";
import { openRules, preferences } from "./rules.js";
import { invitation, openPersonalLink } from "./sharing.js";

/** @param {Seat} old */
async function renew(old) {
  // The server hangs up on the old token, perhaps before the new one has arrived.
  link.close();
  try {
    const fresh = await askForSeat(`${link.path}/players/${old.player}/token`, {
      body: {},
      token: old.token,
    });
    forgetSeat(old);
    sit(fresh);
    closeDialogs();
    openPersonalLink(fresh, t("personal_warning"));
  } catch (error) {
    sit(old);
    tellRefusal(error);
  }
}

function leave() {
  closeDialogs();
  watch(true);
  link.send({ type: "leave" });
}

/** @param {Seat} mine */
function openOwnLink(mine) {
  const fresh = () => confirmFirst(t("new_link"), t("new_link_warning"), () => renew(mine));
  openPersonalLink(mine, t("personal_warning"), button(t("new_link"), fresh, { look: "quiet" }));
}

export const openMenu = () =>
  openDialog({
    title: () => t("menu"),
    body() {
      const [{ view }, mine] = [link, seat];
      const seated = view && can(view, "leave");
      return [
        view && view.round > 0 && track(view),
        h(
          "div.choices",
          null,
          button(t("how_to_play"), () => openRules(view?.settings.ruleset), { icon: "book" }),
          button(t("invite"), () => openDialog({ title: () => t("invite"), body: invitation }), {
            icon: "share",
          }),
          seated && mine && button(t("move_seat"), () => openOwnLink(mine), { icon: "phone" }),
          button(t("big_screen"), gameLink(game, "tv"), {
            icon: "screen",
            props: { target: "_blank" },
          }),
          seated &&
            button(t("leave"), () => confirmFirst(t("leave"), t("no_return"), leave), {
              icon: "door",
            }),
        ),
        preferences(),
      ];
    },
  });
