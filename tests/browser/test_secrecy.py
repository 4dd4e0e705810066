"""Everything that is sent to a page which may not know the secret is recorded, and searched for it."""

import json

from playwright.sync_api import expect

from tests.browser import camera, tables
from tests.service.table import footage

NEVER_EARLY = {"die", "rolled", "chain", "attempts", "answers", "fouls", "probabilities", "symbol", "sure", "seed"}


def record(page):
    """Every reply of the service to this page, and every message on its sockets. Static files know no game."""
    received = []

    def relay(route):
        reply = route.fetch(url=route.request.url.replace("phone.test", "127.0.0.1"), headers=headers_of(route))
        received.append(reply.text())
        route.fulfill(response=reply)

    def headers_of(route):
        return {name: value for name, value in route.request.headers.items() if name != "origin"}

    page.route("**/v1/**", relay)
    page.on("websocket", lambda socket: socket.on("framereceived", lambda message: received.append(message)))
    return received


def filled_keys(value):
    """The name of every member, at any depth, that holds something."""
    if isinstance(value, list):
        return set().union(*map(filled_keys, value))
    if isinstance(value, dict):
        return {key for key, member in value.items() if member is not None} | filled_keys(list(value.values()))
    return set()


def leaks(received, card=None):
    """The messages that hold a die or a recognition or, when it is given, any part of the card."""
    words = [card["id"], *(symbol["name"] for symbol in card["symbols"])] if card else []
    keys = NEVER_EARLY | ({"card", "symbols", "strokes"} if card else set())
    return [
        text for text in received if text and (filled_keys(json.loads(text)) & keys or any(w in text for w in words))
    ]


def test_no_page_is_sent_the_secret_before_its_time(open_page, lan_server):
    table, phone, firsts_phone = open_page(), open_page(phone=True), open_page(phone=True)
    table.goto(lan_server.url)
    tables.set_up(table, tables.NAMES[:3], camera="page")
    tables.start(table)
    backstage = tables.Backstage(lan_server, table)
    first, second, third = backstage.ring()
    card = backstage.view(first)["card"]
    table.get_by_role("button", name="Continue").click()
    # The camera check lists the whole deck, which tells nothing. From here on, no card at all may be sent.
    expect(table.locator(".target")).to_be_visible()
    to_table, to_phone, to_first = record(table), record(phone), record(firsts_phone)
    table.get_by_role("button", name="Play", exact=True).click()

    for page, seat in ((phone, second), (firsts_phone, first)):
        as_phone = {**backstage.headers(seat), "Host": f"phone.test:{lan_server.port}"}
        page.goto(lan_server.http.post(f"{backstage.path}/invitations", json={}, headers=as_phone).json()["url"])
        tables.wait_for(page, "look")
    tables.wait_for(table, "look")
    assert leaks(to_first, card), "the search must be able to find the secret where it belongs"
    assert leaks(to_table, card) == []

    table.get_by_role("button", name="Look on this screen instead").click()
    tables.peek(table)
    [while_held] = leaks(to_table, card)
    to_table.remove(while_held)
    tables.wait_for(table, "draw", links=0)
    camera.draw(table, footage.link(0)[::2], table.locator('[data-links="0"]'))
    tables.wait_for(table, "draw", links=1)
    for page in (table, phone):
        page.reload()
        tables.wait_for(page, "draw")
    illegal = """async () => {
        const { id, token } = JSON.parse(localStorage["ladon.seat"]);
        const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
        return (await fetch(`/v1/games/${id}/moves`, { method: "POST", headers, body: '{"type": "ready"}' })).status;
    }"""
    assert phone.evaluate(illegal) in (403, 409)
    backstage.draw(1, 2)
    table.get_by_role("button", name="Second attempt").click()
    for page in (table, phone):
        tables.wait_for(page, "draw")
    expect(table.get_by_text("Second attempt", exact=True)).to_be_visible()
    assert leaks(to_table, card) == leaks(to_phone, card) == []
    assert any('"busy":true' in text for text in to_table)

    backstage.draw(1, 2)
    backstage.move(third, type="guess", symbol=1)
    for page in (table, phone):
        tables.wait_for(page, "guess")
        expect(page.locator(".card")).to_be_visible()
    assert leaks(to_table) == leaks(to_phone) == []

    backstage.move(second, type="guess", symbol=1)
    tables.wait_for(phone, "reveal")
    assert leaks(to_phone)
    for page in (table, phone, firsts_phone):
        page.unroute_all(behavior="ignoreErrors")
