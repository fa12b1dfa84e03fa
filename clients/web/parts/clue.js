// A clue, to read or to hear, and the recorder for a sound clue.

import { h } from "../core/dom.js";
import { ask, Refusal, root } from "../core/http.js";
import { redraw, tell, tellRefusal } from "../core/page.js";
import { t } from "../core/words.js";
import { draft, info, link, revise } from "../link/sitting.js";
import { button, icon } from "./controls.js";
import { who } from "./players.js";

/** @type {MediaRecorder | null} */
let recorder = null;
let uploading = false;
/** The server plays a recording only once it is a clue, so the preview is the tab's own copy. */
let preview = "";

export const soundPending = () => recorder !== null || uploading;

/** @param {string} src */
const player = (src) =>
  h("audio", { key: src, src, controls: true, "aria-label": t("sound_clue") });

/** @param {View} view @param {Told} told */
export function clue(view, { storyteller, clue: text, sound, aloud }) {
  if (text === null) return null;
  return h(
    "div.clue",
    { class: { long: text.length > 70 } },
    h("p.eyebrow", null, t("clue_of", { name: who(view, storyteller).name })),
    text ? h("blockquote", { dir: "auto" }, text) : aloud && h("blockquote", null, t("said_aloud")),
    sound && player(`${root}v1/${link.path}/sounds/${encodeURIComponent(sound)}`),
  );
}

/** @param {Blob} body */
async function upload(body) {
  const { turn } = draft();
  uploading = true;
  try {
    if (body.size > (info?.limits.sound_bytes ?? Infinity)) throw new Refusal("too_large");
    const { sound } = await ask(`${link.path}/sounds`, { body, token: link.token });
    URL.revokeObjectURL(preview);
    preview = URL.createObjectURL(body);
    if (draft().turn === turn) revise({ sound });
  } catch (error) {
    tellRefusal(error);
  }
  uploading = false;
  redraw();
}

async function record() {
  const stream = await navigator.mediaDevices.getUserMedia({ audio: true }).catch(() => null);
  if (!stream) return tell(t("no_microphone"), { refusal: true });
  const taking = new MediaRecorder(stream, { audioBitsPerSecond: 64_000 });
  const timer = setTimeout(() => taking.stop(), (info?.limits.sound_seconds ?? 15) * 1000 - 300);
  taking.ondataavailable = ({ data }) => {
    clearTimeout(timer);
    for (const channel of stream.getTracks()) channel.stop();
    recorder = null;
    upload(data);
    redraw();
  };
  taking.start();
  recorder = taking;
}

export function soundControls() {
  if (recorder)
    return button(t("stop_recording"), () => recorder?.stop(), { icon: "stop", look: "recording" });
  if (draft().sound) {
    const discard = button(t("discard_sound"), () => revise({ sound: null }), { icon: "cross" });
    return [preview && player(preview), discard];
  }
  if (navigator.mediaDevices && "MediaRecorder" in window) {
    return button(t("record"), record, { icon: "mic", off: uploading });
  }
  // Over plain HTTP browsers withhold the microphone, but a file can still be picked.
  const onchange = (/** @type {Typed} */ { target }) =>
    target.files?.[0] && upload(target.files[0]);
  const picker = h("input.unseen", { type: "file", accept: "audio/*", onchange });
  return h("label.button.plain", null, icon("mic"), t("attach_sound"), picker);
}
