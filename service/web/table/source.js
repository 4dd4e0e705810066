// The table's own camera: this browser's, or the server's.

import { openCamera } from "../common/camera.js";
import { toast } from "../common/dom.js";
import { noticeHiding } from "../common/hidden_page.js";
import { recall } from "../common/storage.js";

/** Which of this browser's cameras to use, and whether it mirrors. These outlast a game. */
export function cameraChoice() {
  return recall("camera", { deviceId: null, mirror: false });
}

/** Keeps a feed supplied. `onChange()` hears when `camera` or `error` is new. */
export class Source {
  camera = null;
  error = null;
  #turn = 0;
  #stopNoticing = null;

  constructor(feed, onChange) {
    Object.assign(this, { feed, onChange });
  }

  /** "page", "server", or anything else for no camera. */
  async use(kind) {
    this.close();
    const turn = this.#turn;
    const { deviceId, mirror } = cameraChoice();
    this.feed.wish({ mirror });
    this.#sayHidden(false);
    this.feed.film(kind === "server" ? kind : null);
    if (kind === "page") {
      const opened = await openCamera({ deviceId, onLost: (error) => this.#fail(error) }).catch((error) => error);
      if (turn !== this.#turn) return opened.close?.();
      if (opened instanceof Error) return this.#fail(opened);
      this.camera = opened;
      this.feed.film(opened);
      const onHide = () => this.#sayHidden(true);
      this.#stopNoticing = noticeHiding(() => true, { onHide, onBack: (notice) => this.#back(notice) });
    }
    this.onChange();
  }

  close() {
    this.#turn += 1;
    this.camera?.close();
    this.#stopNoticing?.();
    this.camera = this.error = null;
  }

  /** Only a game has other pages to tell. */
  #sayHidden(hidden) {
    if (this.feed.token) this.feed.wish({ hidden });
  }

  #back(notice) {
    this.#sayHidden(false);
    toast(notice);
  }

  #fail(error) {
    this.close();
    this.error = error.message;
    this.feed.film(null);
    this.onChange();
  }
}
