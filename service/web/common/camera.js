// The browser's camera, and its frames as JPEG with their capture times.

import { h } from "./dom.js";
import { t } from "./phrases.js";

/** A palm under a camera that sees the whole table needs every pixel. */
const LONGEST_SIDE = 1920;
const SLOWEST_FRAME_RATE = 24;
const JPEG_QUALITY = 0.85;
const CHECK_EVERY_MS = 500;
/** Counted in checks and not by the clock, so that a page which was itself held up does not blame the camera. */
const CHECKS_UNTIL_FROZEN = 4;
const GAPS_FOR_A_RATE = 9;
const REASONS = {
  NotAllowedError: "refused",
  SecurityError: "refused",
  NotFoundError: "missing",
  OverconstrainedError: "missing",
};

/** Its message says what to do. `reason` is insecure, refused, missing, busy or lost. */
export class CameraError extends Error {
  constructor(reason) {
    super(t(`camera.${reason}`));
    this.reason = reason;
  }
}

export async function listCameras() {
  const devices = (await navigator.mediaDevices?.enumerateDevices()) ?? [];
  return devices.filter((device) => device.kind === "videoinput" && device.deviceId);
}

/**
 * Throws a CameraError. `facing` is "user" or "environment"; `onLost(error)` hears of an unplugged camera.
 * If the camera with `deviceId` is no longer plugged in, the usual one is opened.
 * @type {(options?: {deviceId?: string | null, facing?: string, width?: number, onLost?: (error: Error) => void})
 *   => Promise<Camera>}
 */
export async function openCamera({ deviceId, facing, width = LONGEST_SIDE, onLost } = {}) {
  if (!navigator.mediaDevices?.getUserMedia) throw new CameraError("insecure");
  const video = { width: { ideal: width }, height: { ideal: (width * 9) / 16 }, frameRate: { ideal: 30 } };
  // Some webcams are slow at their largest size, and a quick finger needs the frames more than the pixels.
  video.advanced = [{ frameRate: { min: SLOWEST_FRAME_RATE } }];
  // Chrome ignores an `ideal` device, and opens the one in its own settings.
  if (deviceId) video.deviceId = { exact: deviceId };
  else if (facing) video.facingMode = { ideal: facing };
  try {
    return new Camera(await navigator.mediaDevices.getUserMedia({ video }), onLost);
  } catch (error) {
    if (deviceId && REASONS[error.name] === "missing") return openCamera({ facing, width, onLost });
    throw new CameraError(REASONS[error.name] ?? "busy");
  }
}

/** A list of this browser's cameras with `camera` chosen, or null when there is no choice. */
export async function cameraPicker(camera, onPick) {
  const devices = await listCameras();
  const inUse = camera?.stream.getVideoTracks()[0].getSettings().deviceId;
  const option = ({ deviceId, label }, index) =>
    h("option", { value: deviceId, selected: deviceId === inUse }, label || t("cameraNumber", { n: index + 1 }));
  const onchange = ({ target }) => onPick(target.value);
  return devices.length > 1 ? h("select", { "aria-label": t("camera"), onchange }, devices.map(option)) : null;
}

/** It fires "frame" for each new frame, and "trouble" when `trouble` changes. */
class Camera extends EventTarget {
  /** "muted" while the system withholds the picture, "frozen" while no new frame comes, or null. */
  trouble = null;
  #canvas = h("canvas");
  #video = null;
  #captured = null;
  #times = [];
  #silentChecks = 0;
  #checking = setInterval(() => this.#check(), CHECK_EVERY_MS);

  constructor(stream, onLost) {
    super();
    Object.assign(this, { stream, onLost });
    stream.getVideoTracks()[0].addEventListener("ended", () => this.#video && this.#check(true));
    // Browsers deliver frames only to a video that is in the page, so one stays there, unseen.
    this.#video = this.preview();
    this.#video.className = "unseen";
    document.body.append(this.#video);
    this.#watch();
  }

  /** The capture time of the frame that `nextFrame` would give at once, or null. */
  get waiting() {
    return this.#captured;
  }

  /** Frames a second, by the median of the latest gaps. Null until there are enough. */
  get rate() {
    const gaps = this.#times.slice(1).map((time, index) => time - this.#times[index]);
    return gaps.length < GAPS_FOR_A_RATE ? null : 1 / gaps.sort((a, b) => a - b)[Math.floor(gaps.length / 2)];
  }

  /** A new <video> that shows the camera. */
  preview() {
    const video = h("video", { autoplay: true, muted: true, playsinline: true, "aria-hidden": true });
    video.srcObject = this.stream;
    return video;
  }

  /** The newest frame not yet taken, as `{t, jpeg, canvas}`, waiting for one if need be. Null once closed. */
  async nextFrame(longestSide = LONGEST_SIDE) {
    while (this.#video && this.#captured === null)
      await new Promise((resolve) => this.addEventListener("frame", resolve, { once: true }));
    if (!this.#video) return null;
    const t = this.#captured;
    this.#captured = null;
    return { t, jpeg: this.snapshot(longestSide), canvas: this.#canvas };
  }

  /** The picture now, as a JPEG Blob. */
  snapshot(longestSide = Infinity) {
    const { videoWidth, videoHeight } = this.#video;
    const scale = Math.min(1, longestSide / Math.max(videoWidth, videoHeight));
    const [width, height] = [Math.round(videoWidth * scale), Math.round(videoHeight * scale)];
    if (this.#canvas.width !== width || this.#canvas.height !== height) Object.assign(this.#canvas, { width, height });
    this.#canvas.getContext("2d", { willReadFrequently: true }).drawImage(this.#video, 0, 0, width, height);
    // toBlob waits for an idle moment, which a busy page may not have for a second.
    const text = atob(this.#canvas.toDataURL("image/jpeg", JPEG_QUALITY).split(",")[1] ?? "");
    const bytes = new Uint8Array(text.length);
    for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
    return new Blob([bytes], { type: "image/jpeg" });
  }

  close() {
    for (const track of this.stream.getTracks()) track.stop();
    this.#video?.remove();
    this.#video = null;
    clearInterval(this.#checking);
    this.dispatchEvent(new Event("frame")); // Whoever waits for one finds the camera closed.
  }

  #watch() {
    const video = this.#video;
    if (!video) return;
    const arrived = (now, metadata) => {
      if (video.videoWidth) this.#take((metadata?.captureTime ?? now) / 1000);
      this.#watch();
    };
    if (video.requestVideoFrameCallback) video.requestVideoFrameCallback(arrived);
    else setTimeout(() => arrived(performance.now()), 1000 / 30);
  }

  #take(time) {
    this.#captured = time;
    this.#silentChecks = 0;
    if (time !== this.#times.at(-1)) this.#times = [...this.#times.slice(-GAPS_FOR_A_RATE), time];
    this.dispatchEvent(new Event("frame"));
  }

  #check(ended = false) {
    const [track] = this.stream.getVideoTracks();
    if (ended || track.readyState === "ended") {
      this.close();
      return this.onLost?.(new CameraError("lost"));
    }
    // A hidden page gets no frames from any camera, and has its own notice.
    this.#silentChecks = document.hidden ? 0 : this.#silentChecks + 1;
    const frozen = this.#silentChecks > CHECKS_UNTIL_FROZEN;
    const trouble = track.muted && !document.hidden ? "muted" : frozen ? "frozen" : null;
    if (trouble === this.trouble) return;
    this.trouble = trouble;
    this.dispatchEvent(new Event("trouble"));
  }
}

/** A frame as the service takes it: the capture time in seconds as a little-endian float64, then the JPEG. */
export function packFrame({ t, jpeg }) {
  const time = new DataView(new ArrayBuffer(8));
  time.setFloat64(0, t, true);
  return new Blob([time, jpeg]);
}
