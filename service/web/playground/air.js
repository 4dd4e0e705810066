// @ts-check
// Drawing in the air, through the same client as any app.

import { Gestures } from "/ladon.js";
import { CameraError, openCamera } from "../common/camera.js";
import { fill, h, s } from "../common/dom.js";
import { t as common } from "../common/phrases.js";
import { explain } from "../common/refusals.js";
import { pathData } from "../common/strokes.js";
import { t } from "./phrases.js";

// Until two symbols are chosen any will do, since a drawing may be wanted as a new symbol.
const ANY_SYMBOLS = ["swipe/left", "swipe/right"];
const CAMERA_TROUBLES = ["too_slow", "muted", "frozen"];

/**
 * @param {"point" | "pinch"} trigger
 * @param {() => import("./snippets.js").Body["symbols"]} symbols
 * @param {(strokes: import("./snippets.js").Strokes, doubt?: string | null) => void} onStrokes Hears of it as it grows.
 */
export function airInput(trigger, symbols, onStrokes) {
  const film = h("div", { class: "film" });
  const overlay = s("svg", { "aria-hidden": true });
  const status = h("p", { id: "air-status", role: "status" });
  const retry = h("button", { hidden: true, onclick: start }, t("tryAgain"));
  /** @type {Awaited<ReturnType<typeof openCamera>> | null} */
  let camera = null;
  /** @type {Gestures | null} */
  let gestures = null;
  /** @type {number[][][]} */
  let trail = [];
  let wasTouching = false;
  let isClosed = false;

  const among = () => (symbols().length < 2 ? ANY_SYMBOLS : symbols());

  /** @param {string} text */
  function say(text) {
    if (status.textContent !== text) status.textContent = text;
  }

  /** @param {Error & {cause?: any}} error */
  function fail({ message, cause }) {
    stop();
    say(cause?.status ? explain(cause.status, cause) : message);
    retry.hidden = false;
  }

  function stop() {
    camera?.close();
    gestures?.close();
    camera = gestures = null;
    fill(film);
  }

  /** @param {import("/ladon.js").Frame} frame */
  function onFrame({ drawing, touching, tip, size, trouble }) {
    const fault = camera?.trouble ?? CAMERA_TROUBLES.find((each) => each === trouble);
    say(fault ? common(`trouble.${fault}`) : t(drawing ? "airDrawing" : `airReady.${trigger}`));
    if (!drawing) trail = [];
    else if (touching && tip) {
      if (!trail.length || (trigger === "pinch" && !wasTouching)) trail.push([]);
      trail[trail.length - 1].push(tip);
      // A pointer's trail may be only its way in or out, so it waits for the finished drawing.
      if (trigger === "pinch") onStrokes(trail.map((stroke) => stroke.map(([x, y]) => [-x, y])));
    }
    wasTouching = touching;
    overlay.setAttribute("viewBox", `0 0 ${size.join(" ")}`);
    const paths = trail.map((stroke) => s("path", { class: "trail", d: pathData(stroke) }));
    fill(overlay, paths);
  }

  async function start() {
    retry.hidden = true;
    say(t("airStarting"));
    try {
      camera = await openCamera({ facing: "user", onLost: fail });
    } catch (error) {
      if (!(error instanceof CameraError)) throw error;
      return fail(error);
    }
    if (isClosed) return stop();
    const video = camera.preview();
    fill(film, video, overlay);
    camera.addEventListener("trouble", () => camera?.trouble && say(common(`trouble.${camera.trouble}`)));
    gestures = new Gestures(among(), {
      trigger,
      onFrame,
      onDrawing: ({ strokes, reason }) => onStrokes(strokes, reason),
      onConnection: (connected) => connected || say(t("airAway")),
      onError: fail,
    });
    await gestures.watch(video);
  }

  start();
  return {
    element: h("div", { class: "stack centred" }, film, status, retry),
    followSymbols: () => gestures?.choose(among()),
    close() {
      isClosed = true;
      stop();
    },
  };
}
