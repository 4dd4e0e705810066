// Seating phones by QR code, for either game.

import { request } from "./api.js";
import { fill, h } from "./dom.js";
import { t } from "./phrases.js";
import { explain } from "./refusals.js";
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

/** `onSeated(seats)` hears which seats have phones, at first and at each change. Gives a function that stops it. */
export function watchSeating(game, onSeated) {
  let known = null;
  let timer = null;

  async function poll() {
    const { seated } = await seating(game).catch(() => ({}));
    if (timer === false) return;
    timer = setTimeout(poll, POLL_EVERY_MS);
    if (seated && seated.join() !== known) {
      known = seated.join();
      onSeated(seated);
    }
  }

  poll();
  return () => {
    clearTimeout(timer);
    timer = false;
  };
}

/**
 * A code for each seat of `game` (the reply to POST /v1/games) that has a name in `names`. Seat `renew` gets a new
 * code even if it has a phone.
 */
export function seatingPanel(game, { names = game.seats.map(({ name }) => name), renew = null } = {}) {
  const panel = h("section", { class: "seating stack" });
  const tiles = new Map();
  const showingCode = new Set();

  async function showCode(seat) {
    const code = qrCode(await invite(game.id, game.seats[seat].token), names[seat]);
    fill(tiles.get(seat), code, h("strong", {}, names[seat]));
    showingCode.add(seat);
  }

  function showSeated(seat) {
    showingCode.delete(seat);
    fill(
      tiles.get(seat),
      h("span", { class: "seated" }, `✓ ${t("seated")}`),
      h("strong", {}, names[seat]),
      h("button", { class: "quiet", onclick: () => showCode(seat).catch(showError) }, t("newCode")),
    );
  }

  function showError(error) {
    if (error.status === undefined) throw error;
    const retry = h("button", { onclick: () => start().catch(showError) }, t("tryAgain"));
    fill(panel, h("p", { class: "notice" }, error.message), h("div", {}, retry));
  }

  async function poll(list) {
    if (!list.isConnected) return;
    const shown = [...showingCode];
    const { seated, waiting } = await seating(game).catch(() => ({ seated: [], waiting: [] }));
    shown.filter((seat) => seated.includes(seat) && !waiting.includes(seat)).forEach(showSeated);
    setTimeout(() => poll(list), POLL_EVERY_MS);
  }

  async function start() {
    if (!(await serviceOffers()).lan)
      return fill(panel, h("p", { class: "muted" }, explain(409, { code: "needs_lan" })));
    const { seated } = await seating(game);
    for (const [seat, name] of names.entries()) {
      if (name && game.seats[seat].token) tiles.set(seat, h("li", { class: "panel", "data-seat": seat }));
    }
    const list = h("ul", { class: "codes" }, [...tiles.values()]);
    fill(panel, h("p", { class: "muted" }, t("seatingHelp")), list);
    const show = (seat) => (seated.includes(seat) && seat !== renew ? showSeated(seat) : showCode(seat));
    await Promise.all([...tiles.keys()].map(show));
    await poll(list);
  }

  start().catch(showError);
  return panel;
}
