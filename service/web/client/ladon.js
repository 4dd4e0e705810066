// @ts-check
// Ladon's client: gestures from a camera, from MediaPipe or from a pointer, as events. It needs no other file.

/**
 * @typedef {number[][][]} Strokes A list of points for each touch, y down.
 *
 * @typedef {object} OwnSymbol
 * @property {string} [name] Symbols of one name are examples of one symbol.
 * @property {Strokes} [strokes]
 * @property {string} [image] In place of strokes: a base64 PNG or JPEG.
 * @property {boolean} [directed] Whether its direction and angle count.
 * @property {boolean} [reject] It is a drawing to ignore.
 *
 * @typedef {object} Recognition
 * @property {number} symbol Its place in the list, from 1.
 * @property {string | null} name
 * @property {boolean} sure
 * @property {string | null} reason Why it is not sure.
 * @property {number[]} probabilities
 * @property {Strokes} strokes
 *
 * @typedef {object} Frame What the server saw, in pixels of the picture that was sent.
 * @property {number[] | null} tip
 * @property {boolean} touching The pen is down.
 * @property {boolean} drawing A drawing may be under way.
 * @property {string | null} trouble What is wrong with the view.
 * @property {number[]} size The picture's width and height.
 *
 * @typedef {{x: number, y: number, z?: number}[]} Hand
 * @typedef {{landmarks?: Hand[], multiHandLandmarks?: Hand[]}} HandResults Of MediaPipe's Tasks, or its older Hands.
 *
 * @typedef {object} Options
 * @property {"point" | "pinch" | "pen"} [trigger] What puts the pen down in the air. With "pen", call `pen()`.
 * @property {number} [pause] The seconds of rest, or with the pen up, that end a gesture.
 * @property {boolean} [mirror] Whether the person's left is the picture's right. True unless it is a rear camera.
 * @property {boolean} [directed] For the symbols that do not say.
 * @property {string} [url] The server. By default, the one that served this file.
 * @property {string} [key] An API key.
 * @property {(found: Recognition) => void} [onDrawing] Hears of every drawing, sure or not.
 * @property {(frame: Frame) => void} [onFrame]
 * @property {(connected: boolean) => void} [onConnection]
 * @property {(error: Error) => void} [onError] Hears of a refusal or a failed request. By default they are logged.
 */

const PAUSE_SECONDS = 0.65;
const TWITCH_PIXELS = 24;
const FRAME_SIDE = 640;
const PATIENCE_MS = 10_000;
const LONGEST_RETRY_MS = 4000;

export class Gestures {
  #options;
  #symbols;
  #events = new EventTarget();
  #life = new AbortController();
  /** @type {LiveSocket | null} */
  #live = null;
  #size = [0, 0];
  /** @type {boolean | undefined} */
  #pen;

  /**
   * @param {(string | OwnSymbol)[]} symbols 2 to 500, such as "swipe/left", "digit/7" or your own.
   * @param {Options} [options]
   */
  constructor(symbols, options = {}) {
    this.#symbols = symbols;
    this.#options = options;
    if (options.trigger === "pen") this.#pen = false;
  }

  /**
   * Calls `listener` for each sure gesture of this name, or with "*" of any.
   * @param {string} name
   * @param {(found: Recognition) => void} listener
   * @returns {() => void} Stops the calls.
   */
  on(name, listener) {
    const hear = (/** @type {any} */ { detail }) => (name === "*" || detail.name === name) && listener(detail);
    this.#events.addEventListener("gesture", hear);
    return () => this.#events.removeEventListener("gesture", hear);
  }

  /**
   * Watches a video. One with no source is given the camera, and this fails if the person refuses it.
   * @param {HTMLVideoElement} video
   * @returns {Promise<void>}
   */
  async watch(video) {
    const { signal } = this.#life;
    if (!video.srcObject && !video.src && !video.currentSrc) {
      const camera = await navigator.mediaDevices.getUserMedia({ video: { facingMode: "user" } });
      const free = () => camera.getTracks().forEach((track) => track.stop());
      if (signal.aborted) return free();
      signal.addEventListener("abort", free);
      await Object.assign(video, { srcObject: camera, muted: true, playsInline: true }).play();
    }
    const canvas = document.createElement("canvas");
    const next = () => (video.requestVideoFrameCallback ? video.requestVideoFrameCallback(take) : setTimeout(take, 33));
    const take = (now = performance.now(), /** @type {{captureTime?: number}} */ { captureTime = now } = {}) => {
      if (signal.aborted) return;
      next();
      const live = this.#connected(video);
      if (!live.isFree || !video.videoWidth) return;
      if (this.#pen !== undefined) live.send(JSON.stringify({ type: "pen", pen: this.#pen }));
      live.send(packed(video, canvas, captureTime / 1000));
      this.#size = [canvas.width, canvas.height];
    };
    next();
  }

  /**
   * Takes MediaPipe's results. Call it for every frame, also for one with no hands. No picture leaves the device.
   * @param {HandResults} results
   * @param {HTMLVideoElement | {width: number, height: number}} picture What MediaPipe looked at, or its size.
   * @param {number} [milliseconds] When it was taken.
   */
  landmarks(results, picture, milliseconds = performance.now()) {
    const size = "videoWidth" in picture ? [picture.videoWidth, picture.videoHeight] : [picture.width, picture.height];
    if (this.#life.signal.aborted || !size[0]) return;
    const live = this.#connected(picture);
    if (!live.isFree) return;
    const found = results.landmarks ?? results.multiHandLandmarks ?? [];
    const hands = found.map((hand) => hand.map(({ x, y, z = 0 }) => [x, y, z]));
    live.send(JSON.stringify({ t: milliseconds / 1000, hands, size, pen: this.#pen }));
    this.#size = size;
  }

  /**
   * Takes what a mouse, finger or stylus draws on an element. Clicks still work there.
   * @param {HTMLElement | SVGElement} element
   */
  pointer(element) {
    const { signal } = this.#life;
    /** @type {Strokes} */
    let strokes = [];
    /** @type {number | null} */
    let held = null;
    let timer = 0;
    let asking = Promise.resolve();
    const finish = () => {
      const drawn = strokes;
      strokes = [];
      if (!signal.aborted && !isTwitch(drawn)) asking = asking.then(() => this.#ask(drawn));
    };
    const down = (/** @type {any} */ event) => {
      if (held !== null || event.button) return;
      clearTimeout(timer);
      held = event.pointerId;
      strokes.push([[event.clientX, event.clientY]]);
    };
    const follow = (/** @type {any} */ event) => {
      if (event.pointerId !== held) return;
      if (event.type === "pointercancel") strokes = [];
      else strokes[strokes.length - 1].push([event.clientX, event.clientY]);
      if (event.type === "pointermove") return;
      held = null;
      if (isTwitch(strokes)) strokes = [];
      timer = window.setTimeout(finish, 1000 * (this.#options.pause ?? PAUSE_SECONDS));
    };
    element.style.touchAction = element.style.userSelect = "none";
    element.addEventListener("pointerdown", down, { signal });
    for (const type of ["pointermove", "pointerup", "pointercancel"]) window.addEventListener(type, follow, { signal });
  }

  /**
   * Says whether the pen is down in the air, as from a button.
   * @param {boolean} down
   */
  pen(down) {
    this.#pen = down;
  }

  /**
   * From now on, gestures are read among these.
   * @param {(string | OwnSymbol)[]} symbols
   */
  choose(symbols) {
    this.#symbols = symbols;
    if (this.#live?.isRefused) this.#live.connect();
    else this.#live?.send(JSON.stringify({ type: "symbols", symbols }));
  }

  /** Stops for good, and frees the camera if `watch` opened it. */
  close() {
    this.#life.abort();
    this.#live?.close();
  }

  /** @param {string} path */
  #address(path) {
    return new URL(path, this.#options.url ? this.#options.url.replace(/\/?$/, "/") : import.meta.url);
  }

  /** @param {object} source */
  #connected(source) {
    if (this.#live) return this.#live;
    const { trigger, pause, directed, key, mirror = !isRearCamera(source), onFrame, onConnection } = this.#options;
    const settings = { surface: "air", trigger: trigger === "pen" ? undefined : trigger, pause, mirror, directed, key };
    return (this.#live = new LiveSocket(this.#address("v1/recognize/live").href.replace(/^http/, "ws"), {
      opening: () => JSON.stringify({ symbols: this.#symbols, ...settings }),
      onConnection,
      onMessage: (message) => {
        if (message.status >= 400) this.#fail(refusal(message));
        else if (message.type === "recognition") this.#heard(message);
        else if (message.type === "frame") onFrame?.({ ...message, size: this.#size });
      },
    }));
  }

  /** @param {Strokes} strokes */
  async #ask(strokes) {
    const { key, directed } = this.#options;
    try {
      const reply = await fetch(this.#address("v1/recognize"), {
        method: "POST",
        headers: { "Content-Type": "application/json", ...(key && { "X-API-Key": key }) },
        body: JSON.stringify({ symbols: this.#symbols, directed, strokes }),
        signal: AbortSignal.timeout(PATIENCE_MS),
      });
      const found = await reply.json();
      if (!reply.ok) throw refusal(found);
      if (!this.#life.signal.aborted) this.#heard(found);
    } catch (error) {
      this.#fail(/** @type {Error} */ (error));
    }
  }

  /** @param {Recognition} found */
  #heard(found) {
    this.#options.onDrawing?.(found);
    if (found.sure) this.#events.dispatchEvent(new CustomEvent("gesture", { detail: found }));
  }

  /** @param {Error} error */
  #fail(error) {
    (this.#options.onError ?? console.error)(error);
  }
}

/** The server answers every message, so a socket that owes an answer is busy, and one that owes it for long is dead. */
class LiveSocket {
  isRefused = false;
  #url;
  #hooks;
  /** @type {WebSocket | null} */
  #socket = null;
  #owed = 0;
  #failures = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /**
   * @param {string} url
   * @param {{opening: () => string, onMessage: (message: any) => void, onConnection?: (up: boolean) => void}} hooks
   */
  constructor(url, hooks) {
    this.#url = url;
    this.#hooks = hooks;
    this.connect();
  }

  get isFree() {
    return this.#socket?.readyState === WebSocket.OPEN && !this.#owed;
  }

  /** @param {string | Blob} message */
  send(message) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return;
    this.#socket.send(message);
    this.#owed += 1;
    this.#expect(true);
  }

  close() {
    this.isRefused = false;
    this.#expect(false);
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket.close();
    this.#socket = null;
  }

  connect() {
    const socket = (this.#socket = new WebSocket(this.#url));
    let isNew = true;
    [this.#owed, this.isRefused] = [0, false];
    this.#expect(true);
    socket.onopen = () => this.send(this.#hooks.opening());
    socket.onclose = () => this.#retry();
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if (message.status >= 500 || message.status === 408 || message.status === 429) return this.#retry();
      if (message.type !== "recognition") this.#expect(--this.#owed > 0);
      if (message.status >= 400) {
        this.close();
        this.isRefused = true; // Asking again would get the same answer.
      } else if (isNew) {
        [isNew, this.#failures] = [false, 0];
        this.#hooks.onConnection?.(true);
      }
      this.#hooks.onMessage(message);
    };
  }

  /** @param {boolean} anAnswer */
  #expect(anAnswer) {
    clearTimeout(this.#timer);
    if (anAnswer) this.#timer = setTimeout(() => this.#retry(), PATIENCE_MS);
  }

  #retry() {
    this.close();
    this.#timer = setTimeout(() => this.connect(), Math.min(250 * 2 ** this.#failures, LONGEST_RETRY_MS));
    if (!this.#failures++) this.#hooks.onConnection?.(false);
  }
}

/**
 * A frame as the server takes it: its time in seconds as a little-endian float64, and then a JPEG.
 * @param {HTMLVideoElement} video
 * @param {HTMLCanvasElement} canvas
 * @param {number} seconds
 */
function packed(video, canvas, seconds) {
  const scale = Math.min(1, FRAME_SIDE / Math.max(video.videoWidth, video.videoHeight));
  [canvas.width, canvas.height] = [Math.round(video.videoWidth * scale), Math.round(video.videoHeight * scale)];
  canvas.getContext("2d", { willReadFrequently: true })?.drawImage(video, 0, 0, canvas.width, canvas.height);
  // toBlob waits for an idle moment, which a busy page may not have for a second.
  const jpeg = atob(canvas.toDataURL("image/jpeg", 0.85).split(",")[1]);
  const bytes = new Uint8Array(8 + jpeg.length);
  new DataView(bytes.buffer).setFloat64(0, seconds, true);
  for (let index = 0; index < jpeg.length; index++) bytes[8 + index] = jpeg.charCodeAt(index);
  return new Blob([bytes]);
}

/** @param {any} source */
function isRearCamera(source) {
  return source.srcObject?.getVideoTracks?.()[0]?.getSettings().facingMode === "environment";
}

/** @param {Strokes} strokes */
function isTwitch(strokes) {
  return strokes.every((stroke) => stroke.every(([x, y]) => Math.hypot(x - stroke[0][0], y - stroke[0][1]) < TWITCH_PIXELS));
}

/** @param {{detail: string}} problem The server's own account, which becomes the error's `cause`. */
function refusal(problem) {
  return new Error(problem.detail, { cause: problem });
}
