// Seating phones by QR code, for either game.

import { request } from "./api.js";
import { fill, h } from "./dom.js";
import { t } from "./phrases.js";
import { recall, remember } from "./storage.js";

const POLL_EVERY_MS = 1500;

/** What this service offers: `{lan, camera, owner, levels}`. */
export function serviceOffers() {
  return request("GET", "/v1/table");
}

/** A single-use link that hands `token` to a phone: `{url, qr}`. With `camera` it leads to HTTPS. */
export function invite(gameId, token, { camera = false } = {}) {
  return request("POST", `/v1/games/${gameId}/invitations`, { token, json: { camera } });
}

/** `{seated, waiting}`: the seats that have used a code, and those with a code not yet used. */
export function seating(game) {
  return request("GET", `/v1/games/${game.id}/invitations`, { token: game.host_token });
}

export function qrCode(invitation, name) {
  return h("img", { class: "qr", src: invitation.qr, alt: t("codeFor", { name }), "data-url": invitation.url });
}

/** On a phone: `{game, id, token, seat}`, or null. A tab's own seat comes first, so two tabs can be two players. */
export function mySeat() {
  return recall("seat", null, "sessionStorage") ?? recall("seat");
}

export function keepSeat(seat) {
  remember("seat", seat, "sessionStorage");
  remember("seat", seat);
}

/**
 * A code for each seat of `game` (the reply to POST /v1/games) that has a token. `onSeated(seats)` hears which
 * seats have phones, for as long as the panel is in the page.
 */
export function seatingPanel(game, { onSeated } = {}) {
  const panel = h("section", { class: "seating stack" });
  const tiles = new Map();
  const showingCode = new Set();

  async function showCode(seat) {
    const { name, token } = game.seats[seat];
    fill(tiles.get(seat), qrCode(await invite(game.id, token), name), h("strong", {}, name));
    showingCode.add(seat);
  }

  function showSeated(seat) {
    showingCode.delete(seat);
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
    const shown = [...showingCode];
    const { seated, waiting } = await seating(game).catch(() => ({ seated: [], waiting: [] }));
    const newcomers = shown.filter((seat) => seated.includes(seat) && !waiting.includes(seat));
    newcomers.forEach(showSeated);
    if (newcomers.length) onSeated?.(seated);
    setTimeout(poll, POLL_EVERY_MS);
  }

  async function start() {
    if (!(await serviceOffers()).lan) return fill(panel, h("p", { class: "muted" }, t("seatingNeedsLan")));
    const { seated } = await seating(game);
    game.seats.forEach(({ token }, seat) => token && tiles.set(seat, h("li", { class: "panel", "data-seat": seat })));
    fill(panel, h("p", { class: "muted" }, t("seatingHelp")), h("ul", { class: "codes" }, [...tiles.values()]));
    await Promise.all([...tiles.keys()].map((seat) => (seated.includes(seat) ? showSeated(seat) : showCode(seat))));
    if (seated.length) onSeated?.(seated);
    await poll();
  }

  start().catch(showError);
  return panel;
}
