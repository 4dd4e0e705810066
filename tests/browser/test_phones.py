"""Phones: seats, a whole game, reconnections, cameras, and what each page is allowed to be sent."""

import json
from datetime import datetime

import pytest
from playwright.sync_api import expect

from ladon.datasets import demo_round
from tests.browser import camera, tables
from tests.browser.tables import code_for, set_hidden
from tests.service.table import footage


@pytest.fixture
def lobby(open_page, lan_server):
    """A table screen that shows its QR codes, and the game behind it."""

    def lobby(names=tables.NAMES[:2], **choices):
        table = open_page(lan_server.phone_url)
        tables.set_up(table, names, **choices)
        tables.start(table)
        return table, tables.Backstage(lan_server, table)

    return lobby


def carry_on(table):
    table.get_by_role("button", name="Continue").click()
    tables.wait_for(table, "look")


def trace(phone):
    phone.get_by_text("No camera? Draw it here as well").tap()
    phone.locator(".pad").drag_to(phone.locator(".pad"), source_position={"x": 40, "y": 40})
    phone.get_by_role("button", name="Send").tap()


def test_ten_rounds_on_two_phones_with_one_reloaded_in_mid_round(open_page, lobby):
    table, backstage = lobby()
    codes = [code_for(table, seat) for seat in range(2)]
    phones = [open_page(code, phone=True) for code in codes]
    expect(table.locator(".seated")).to_have_count(2)
    expect(open_page(codes[0], phone=True).get_by_text("This code no longer works")).to_be_visible()
    carry_on(table)

    stars = []
    for round_ in range(1, 11):
        first, second = (phones[seat] for seat in backstage.ring())
        tables.wait_for(first, "look", round=round_)
        if first.locator(".die").get_attribute("data-die") == "?":
            first.get_by_role("button", name="Symbol 4").tap()
        symbol = int(first.locator(".chosen").get_attribute("data-symbol"))
        first.get_by_role("button", name="Ready").tap()
        trace(first)
        if round_ == 4:
            tables.wait_for(second, "draw")
            second.reload()
            expect(second.locator(".whose .name")).to_have_text(tables.NAMES[phones.index(second)])
        trace(second)
        again, right = round_ == 6, round_ % 3 != 0
        first.get_by_role("button", name="Second attempt" if again else "On to the answers").tap()
        if again:
            trace(first)
        second.get_by_role("button", name=f"Symbol {symbol if right else symbol % 5 + 1}").tap()
        second.get_by_role("button", name="Answer").tap()
        stars.append(right - again)
        tables.wait_for(table, "reveal", round=round_)
        tables.space(table)
        expect(table.locator('[data-phase="reveal"]')).to_have_count(0)

    assert backstage.view()["stars"] == stars
    for page in (table, *phones):
        expect(page.get_by_role("heading", level=1)).to_contain_text("6 stars")
        expect(page.locator(".passers li")).to_have_count(2)
        assert tables.fits_its_width(page)


def test_a_socket_that_goes_silent_is_noticed_and_the_seat_rejoined(open_page, lobby):
    table, backstage = lobby()
    phone, sockets = open_page(phone=True), []

    def silence_the_first(socket):
        sockets.append(socket)
        if len(sockets) > 1:
            socket.connect_to_server()
        else:
            socket.on_message(lambda message: "token" in message and socket.send(json.dumps(backstage.view(1))))

    phone.route_web_socket("**/live", silence_the_first)
    phone.clock.install(time=datetime(2030, 1, 1))
    phone.goto(code_for(table, 1))
    tables.wait_for(phone, "look")
    backstage.begin()
    phone.clock.run_for(20_000)
    tables.wait_for(phone, "draw")
    assert len(sockets) > 1
    expect(phone.locator(".whose .name")).to_have_text("Boris")


def test_a_phone_that_loses_the_wifi_says_so_and_catches_up(open_page, lobby):
    table, backstage = lobby()
    phone, sockets, connected = open_page(phone=True), [], [True]
    phone.route_web_socket("**/live", lambda s: (sockets.append(s), s.connect_to_server()) if connected else s.close())
    phone.goto(code_for(table, 0))
    tables.wait_for(phone, "look")
    connected.clear()
    phone.context.set_offline(True)
    sockets[-1].close()
    expect(phone.get_by_text("Connection lost")).to_be_visible()
    backstage.begin()
    connected.append(True)
    phone.context.set_offline(False)
    tables.wait_for(phone, "draw")
    expect(phone.get_by_text("Connection lost")).to_have_count(0)


def test_the_camera_passes_from_a_players_own_phone_to_one_that_refuses_sockets(open_page, lobby):
    table, backstage = lobby(camera="phones")
    ring = backstage.ring()
    own = open_page(code_for(table, ring[0]), phone=True, ignore_https_errors=True)
    own.add_init_script("navigator.wakeLock && (navigator.wakeLock.request = async (kind) => { window.awake = kind })")
    own.get_by_role("button", name="Use this phone as the camera").tap()
    expect(own.get_by_role("dialog")).to_contain_text("made its own certificate")
    own.get_by_role("link", name="Open the HTTPS page").tap()
    expect(own.locator(".viewfinder video")).to_be_visible()
    assert own.url.startswith("https://")
    assert own.evaluate("window.awake") == "screen"
    own.go_back()
    expect(own.locator(".viewfinder video")).to_be_visible()
    expect(own.locator(".whose .name")).to_have_text(tables.NAMES[ring[0]])

    shared = open_page(phone=True, ignore_https_errors=True)
    shared.route_web_socket("**/v1/**", lambda socket: socket.close())
    shared_code = table.locator(".camera-code .qr").get_attribute("data-url")
    carry_on(table)
    backstage.begin()

    expect(table.get_by_text("Hands are not in view")).to_be_visible()
    expect(own.locator(".viewfinder")).to_have_count(0)
    set_hidden(own, True)
    expect(table.get_by_text("The camera phone’s page is hidden")).to_be_visible()
    set_hidden(own, False)
    expect(own.get_by_role("alert")).to_contain_text("This page was hidden")
    camera.draw(own, footage.link(0)[::2], table.locator('[data-links="0"]'))
    tables.wait_for(table, "draw", links=1)

    shared.goto(shared_code)
    expect(shared.get_by_text("Hands are not in view")).to_be_visible()
    camera.draw(shared, footage.link(2)[::2], table.locator('[data-phase="draw"]'))
    tables.space(table)
    tables.wait_for(table, "guess")
    backstage.move(ring[1], type="guess", symbol=1)
    assert [link["symbol"] for link in backstage.view()["chain"]] == [demo_round.DRAWN[0], demo_round.DRAWN[2]]
