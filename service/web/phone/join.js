// Where a QR code leads: trade its single-use code for a seat, and go to that game's page.

import { request } from "../common/api.js";
import { fill, h } from "../common/dom.js";
import { masthead } from "../common/masthead.js";
import { PHONE_PAGES } from "../common/phone_seat.js";
import { t as common } from "../common/phrases.js";
import { keepSeat, mySeat } from "../common/seating.js";
import { t } from "./phrases.js";

const main = document.querySelector("main");

function show(...content) {
  fill(main, h("section", { class: "stack centred" }, content));
}

async function join() {
  const code = location.hash.slice(1);
  show(h("h1", {}, t("joining")));
  try {
    // A camera app opens the same link again and again: on the phone that used it, it leads back to the seat.
    const seat = mySeat()?.code === code ? mySeat() : await request("POST", "/v1/join", { json: { code } });
    keepSeat({ ...seat, code });
    location.replace(PHONE_PAGES[seat.game]);
  } catch (error) {
    if ([404, 422].includes(error.status)) show(h("h1", {}, t("spentCode")), h("p", {}, common("askForCode")));
    else
      show(
        h("p", { class: "notice" }, error.message),
        h("button", { class: "primary", onclick: join }, common("tryAgain")),
      );
  }
}

document.title = common("brand");
document.body.prepend(masthead({ home: false }));
addEventListener("hashchange", join);
join();
