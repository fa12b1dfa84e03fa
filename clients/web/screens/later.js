// The screens that are fetched after the first hand is showing.

export { openHosting } from "../dialogs/hosting.js";
export { openMenu } from "../dialogs/menu.js";
export { door, lobby, seatsHere } from "./lobby.js";
export { podium } from "./podium.js";
export { replay } from "./replay.js";
export { reveal, revealing, revisit } from "./reveal.js";
