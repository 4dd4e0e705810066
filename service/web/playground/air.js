// @ts-check
// Drawing in the air. The live socket finds the finger, and says where a drawing ends.

import { sleep } from "../common/api.js";
import { CameraError, openCamera, packFrame } from "../common/camera.js";
import { fill, h, s } from "../common/dom.js";
import { explain } from "../common/refusals.js";
import { KeptSocket } from "../common/socket.js";
import { pathData } from "../common/strokes.js";
import { t } from "./phrases.js";

const FRAME_SIDE = 640;
const RETRY_MS = 300;
// The page ranks each drawing itself, so any card will do. A camera that faces you sees your drawing from behind.
const OPENING = { card: "blue-01", surface: "air", mirror: true };

/** @param {(strokes: import("./snippets.js").Strokes) => void} onStrokes Hears of the drawing as it grows. */
export function airInput(onStrokes) {
  const film = h("div", { class: "film" });
  const overlay = s("svg", { "aria-hidden": true });
  const status = h("p", { id: "air-status", role: "status" });
  const retry = h("button", { hidden: true, onclick: start }, t("tryAgain"));
  /** @type {Awaited<ReturnType<typeof openCamera>> | null} */
  let camera = null;
  /** @type {KeptSocket | null} */
  let socket = null;
  /** @type {number[][]} */
  let trail = [];
  let isClosed = false;
  let answered = () => {};

  /** @param {string} text */
  function say(text) {
    if (status.textContent !== text) status.textContent = text;
  }

  /** @param {Error} error */
  function fail(error) {
    stop();
    say(error.message);
    retry.hidden = false;
  }

  function stop() {
    camera?.close();
    socket?.close();
    camera = socket = null;
    fill(film);
    answered();
  }

  /** @param {any} message */
  function onMessage(message) {
    if (message.status >= 400) return fail(new Error(explain(message.status, message)));
    if (message.type === "recognition") return onStrokes(message.strokes);
    if (message.type === "frame") follow(message);
    answered();
  }

  /** @param {{drawing: boolean, tip: number[] | null}} sight */
  function follow({ drawing, tip }) {
    say(t(drawing ? "airDrawing" : "airReady"));
    if (!drawing) trail = [];
    else if (tip) {
      trail.push(tip);
      onStrokes([trail.map(([x, y]) => [-x, y])]);
    }
    fill(overlay, trail.length > 0 && s("path", { class: "trail", d: pathData(trail) }));
  }

  function onDown() {
    say(t("airAway"));
    answered();
  }

  async function start() {
    retry.hidden = true;
    say(t("airStarting"));
    try {
      camera = await openCamera(/** @type {any} */ ({ facing: "user", onLost: fail }));
    } catch (error) {
      if (!(error instanceof CameraError)) throw error;
      return fail(error);
    }
    if (isClosed) return stop();
    fill(film, camera.preview(), overlay);
    socket = new KeptSocket("/v1/recognize/live", { hello: () => OPENING, onMessage, onDown });
    await stream(camera, socket);
  }

  /**
   * The newest frame goes each time that the last is answered, so no backlog builds up.
   * @param {NonNullable<typeof camera>} from
   * @param {KeptSocket} to
   */
  async function stream(from, to) {
    for (let frame; (frame = await from.nextFrame(FRAME_SIDE)); ) {
      overlay.setAttribute("viewBox", `0 0 ${frame.canvas.width} ${frame.canvas.height}`);
      const answer = new Promise((resolve) => (answered = () => resolve(null)));
      await (to.send(packFrame(frame)) ? answer : sleep(RETRY_MS));
    }
  }

  start();
  return {
    element: h("div", { class: "stack centred" }, film, status, retry),
    close() {
      isClosed = true;
      stop();
    },
  };
}
