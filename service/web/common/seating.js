// Seating phones by QR code, for either game.

import { request } from "./api.js";
import { fill, h } from "./dom.js";
import { t } from "./phrases.js";
import { recall } from "./storage.js";

const POLL_EVERY_MS = 1500;

/** What this service offers: `{lan, secure, camera}`. */
export function serviceOffers() {
  return request("GET", "/v1/table");
}

/** A single-use link that hands `token` to a phone: `{url, qr}`. With `camera` it leads to HTTPS. */
export function invite(gameId, token, { camera = false } = {}) {
  return request("POST", `/v1/games/${gameId}/invitations`, { token, json: { camera } });
}

/** The seats whose codes have been used. */
export async function seatedPhones(game) {
  return (await request("GET", `/v1/games/${game.id}/invitations`, { token: game.host_token })).seated;
}

export function qrCode(invitation, name) {
  return h("img", { class: "qr", src: invitation.qr, alt: t("codeFor", { name }), "data-url": invitation.url });
}

/** On a phone: `{game, id, token, seat}`, as the join page kept it, or null. */
export function mySeat() {
  return recall("seat");
}

/**
 * A code for each seat of `game` (the reply to POST /v1/games) that has a token. `onSeated(seats)` hears which
 * seats have phones, for as long as the panel is in the page.
 */
export function seatingPanel(game, { onSeated } = {}) {
  const panel = h("section", { class: "seating stack" });
  const tiles = new Map();
  const seated = new Set();

  async function showCode(seat) {
    const { name, token } = game.seats[seat];
    fill(tiles.get(seat), qrCode(await invite(game.id, token), name), h("strong", {}, name));
  }

  function showSeated(seat) {
    seated.add(seat);
    fill(
      tiles.get(seat),
      h("span", { class: "seated" }, `✓ ${t("seated")}`),
      h("strong", {}, game.seats[seat].name),
      h("button", { class: "quiet", onclick: () => showCode(seat).catch(showError) }, t("newCode")),
    );
  }

  function showError(error) {
    fill(panel, h("p", { class: "notice" }, error.message));
  }

  async function poll() {
    if (!panel.isConnected) return;
    const seats = await seatedPhones(game).catch(() => []);
    const newcomers = seats.filter((seat) => tiles.has(seat) && !seated.has(seat));
    newcomers.forEach(showSeated);
    if (newcomers.length) onSeated?.(seats);
    setTimeout(poll, POLL_EVERY_MS);
  }

  async function start() {
    if (!(await serviceOffers()).lan) return fill(panel, h("p", { class: "muted" }, t("seatingNeedsLan")));
    game.seats.forEach(({ token }, seat) => token && tiles.set(seat, h("li", { class: "panel", "data-seat": seat })));
    fill(panel, h("p", { class: "muted" }, t("seatingHelp")), h("ul", { class: "codes" }, [...tiles.values()]));
    await Promise.all([...tiles.keys()].map(showCode));
    await poll();
  }

  start().catch(showError);
  return panel;
}
