// QR codes: one for each seat, and one for a phone that is passed round as the camera.

import { titled } from "../common/dialogs.js";
import { fill, h } from "../common/dom.js";
import { t as common } from "../common/phrases.js";
import { invite, qrCode, seatingPanel } from "../common/seating.js";
import { t as palm } from "../palm/phrases.js";
import { spaceButton } from "./parts.js";
import { t } from "./phrases.js";

function cameraCode(game, open) {
  const code = h("div", { class: "stack centred" });
  const words = h(
    "div",
    { class: "stack" },
    h("p", {}, t("cameraPhoneHelp")),
    h("p", { class: "muted" }, palm("certificateWarning")),
  );

  async function showCode() {
    try {
      const invitation = await invite(game.id, game.host_token, { camera: true });
      fill(
        code,
        qrCode(invitation, t("cameraPhone")),
        h("button", { class: "quiet", onclick: showCode }, common("newCode")),
      );
    } catch (error) {
      fill(code, h("p", { class: "notice" }, error.message));
    }
  }

  const ontoggle = ({ target }) => target.open && showCode();
  return h(
    "details",
    { class: "camera-code", open, ontoggle },
    h("summary", {}, t("cameraPhone")),
    h("div", { class: "panel" }, code, words),
  );
}

function codes(session, options) {
  return [seatingPanel(session.game, options), cameraCode(session.game, session.camera === "phones")];
}

export function lobbyScreen(session, { onDone, onLeave }) {
  const back = h("button", { class: "quiet", onclick: () => onLeave() }, t("back"));
  return {
    element: h(
      "section",
      { class: "stack centred" },
      h("h1", {}, t("seatPhones")),
      codes(session),
      h("p", { class: "muted" }, t("phonesOptional")),
      h("div", { class: "row centred onward" }, back, spaceButton({ onclick: onDone }, t("carryOn"))),
    ),
  };
}

/** With `renew`, that seat gets a new code at once. */
export function openPhones(session, names, renew) {
  titled(common("phones"), codes(session, { names, renew }));
}
