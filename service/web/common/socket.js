// A WebSocket that keeps itself alive. A dead socket can look open, so silence after a ping counts as a close.

import { openSocket } from "./api.js";

const PING_EVERY_MS = 4000;
const PINGS_BEFORE_GIVING_UP = 3;
const LONGEST_RETRY_MS = 4000;

export class KeptSocket {
  #socket = null;
  #unanswered = 0;
  #failures = 0;
  #retry = null;
  #listening = new AbortController();

  /** `hello()` gives the first message of each connection. `onDown(failures)` counts the failures in a row. */
  constructor(path, { hello, onMessage, onDown }) {
    Object.assign(this, { path, hello, onMessage, onDown });
    this.heartbeat = setInterval(() => this.#beat(), PING_EVERY_MS);
    const { signal } = this.#listening;
    addEventListener("online", () => this.#wake(), { signal });
    document.addEventListener("visibilitychange", () => document.hidden || this.#wake(), { signal });
    this.#connect();
  }

  /** False when it is not open, and the message was dropped. */
  send(message) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(message instanceof Blob ? message : JSON.stringify(message));
    return true;
  }

  close() {
    clearInterval(this.heartbeat);
    this.#listening.abort();
    this.#drop();
  }

  #connect() {
    this.#drop();
    this.#unanswered = 0;
    const socket = (this.#socket = openSocket(this.path));
    socket.onopen = () => this.send(this.hello());
    socket.onclose = () => this.#fail();
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      this.#unanswered = 0;
      if (!(message.status >= 400)) this.#failures = 0;
      if (message.type !== "pong") this.onMessage(message);
    };
  }

  #drop() {
    clearTimeout(this.#retry);
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket.close();
    this.#socket = null;
  }

  #fail() {
    this.#drop();
    this.#failures += 1;
    this.#retry = setTimeout(() => this.#connect(), Math.min(250 * 2 ** this.#failures, LONGEST_RETRY_MS));
    this.onDown(this.#failures);
  }

  #beat() {
    if (!this.#socket) return;
    if (this.#unanswered >= PINGS_BEFORE_GIVING_UP) return this.#fail();
    this.#unanswered += 1;
    this.send({ type: "ping" });
  }

  /** After a locked screen or a change of network the old socket is suspect, so it gets one ping to prove itself. */
  #wake() {
    if (!this.#socket) return this.#connect();
    this.#unanswered = PINGS_BEFORE_GIVING_UP;
    this.send({ type: "ping" });
  }
}
