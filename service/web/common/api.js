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

/** For a table screen on another machine than the server, such as a café's tablet. */
export function useApiKey(key) {
  remember("key", key);
}

/**
 * Send `json` or a `body` (FormData, Blob), and give the reply's JSON, or null when it is empty.
 * @type {(method: string, path: string, options?: {token?: string, json?: unknown, body?: BodyInit,
 *   headers?: Record<string, string>, signal?: AbortSignal}) => Promise<any>}
 */
export async function request(method, path, { token, json, body, headers = {}, signal } = {}) {
  const all = { ...headers };
  if (recall("key")) all["X-API-Key"] = recall("key");
  if (token) all.Authorization = `Bearer ${token}`;
  if (json !== undefined) all["Content-Type"] = "application/json";
  let response, text;
  try {
    const content = json === undefined ? body : JSON.stringify(json);
    response = await fetch(path, { method, headers: all, body: content, signal, cache: "no-store" });
    text = await response.text();
  } catch {
    throw new ApiError(0, { code: "unreachable" });
  }
  const isJson = text && response.headers.get("Content-Type")?.includes("json");
  const value = isJson ? JSON.parse(text) : null;
  if (!response.ok) throw new ApiError(response.status, value ?? {});
  return value;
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

export function socketUrl(path) {
  return `${location.protocol === "https:" ? "wss" : "ws"}://${location.host}${path}`;
}

/** `crypto.randomUUID` is missing over plain HTTP, which is how phones come. */
export function randomId() {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function sleep(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
