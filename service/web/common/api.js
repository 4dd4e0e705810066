// Calls to the service.

import { explain } from "./refusals.js";
import { recall, remember } from "./storage.js";

const MOVE_TRIES = 4;
const MOVE_TIMEOUT_MS = 20_000;

/** A refusal, with its reason in the page's language as its message. `status` is 0 when the service could not be reached. */
export class ApiError extends Error {
  constructor(status, problem) {
    super(explain(status, problem));
    this.status = status;
    this.problem = problem;
  }
}

let givenKey = null;

/**
 * Sign this browser in. Storage belongs to one port, and no other site's request carries it. A cookie would go to
 * every program on this machine.
 */
export function useApiKey(key) {
  givenKey = key;
  remember("key", key);
}

/** @returns {string | null} */
export function apiKey() {
  return recall("key", givenKey);
}

/**
 * Send `json` or a `body` (FormData, Blob), and give the reply's JSON, or null when it is empty.
 * @type {(method: string, path: string, options?: {token?: string, json?: unknown, body?: BodyInit,
 *   headers?: Record<string, string>, signal?: AbortSignal}) => Promise<any>}
 */
export function request(method, path, options) {
  return call(method, path, options, jsonOf);
}

/**
 * With `json`, the file is asked for by a POST.
 * @type {(path: string, options?: {json?: unknown}) => Promise<File>}
 */
export function fetchFile(path, { json } = {}) {
  return call(json ? "POST" : "GET", path, { json }, async (response) => {
    const name = response.headers.get("Content-Disposition")?.match(/filename="([^"]+)"/)?.[1] ?? "";
    const content = await response.blob();
    return new File([content], name, { type: content.type });
  });
}

async function call(method, path, { token, json, body, headers = {}, signal } = {}, read) {
  const all = { ...headers };
  if (apiKey()) all["X-API-Key"] = apiKey();
  if (token) all.Authorization = `Bearer ${token}`;
  if (json !== undefined) all["Content-Type"] = "application/json";
  let response, value;
  try {
    const content = json === undefined ? body : JSON.stringify(json);
    response = await fetch(path, { method, headers: all, body: content, signal, cache: "no-store" });
    value = await (response.ok ? read : jsonOf)(response);
  } catch {
    throw new ApiError(0, { code: "unreachable" });
  }
  if (!response.ok) throw new ApiError(response.status, value ?? {});
  return value;
}

async function jsonOf(response) {
  const text = await response.text();
  return text && response.headers.get("Content-Type")?.includes("json") ? JSON.parse(text) : null;
}

/**
 * Make a move and give the new View. It is sent again if the Wi-Fi drops, and its key makes it count once.
 * With `blind` the View is not sent back, for a shared screen that moves on a player's behalf.
 */
export async function sendMove(gameId, token, move, { blind = false } = {}) {
  const headers = { "Idempotency-Key": randomId(), ...(blind && { Prefer: "return=minimal" }) };
  for (let tries = 1; ; tries++) {
    try {
      const signal = AbortSignal.timeout?.(MOVE_TIMEOUT_MS);
      return await request("POST", `/v1/games/${gameId}/moves`, { token, json: move, headers, signal });
    } catch (error) {
      if (tries === MOVE_TRIES || ![0, 429, 503].includes(error.status)) throw error;
      await sleep(500 * tries);
    }
  }
}

/** A browser can put no header on a socket but its subprotocols, so the key goes among those. */
export function openSocket(path) {
  const url = `${location.protocol === "https:" ? "wss" : "ws"}://${location.host}${path}`;
  return new WebSocket(url, /^[\w-]+$/.test(apiKey() ?? "") ? ["ladon", apiKey()] : []);
}

/** `crypto.randomUUID` is missing over plain HTTP, which is how phones come. */
export function randomId() {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function sleep(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
