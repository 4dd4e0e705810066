"""The table screen with rendered video as its camera."""

import pytest
from playwright.sync_api import expect

from ladon.datasets import demo_round
from ladon.vision.frames.frame import Frame
from tests.browser import camera, tables
from tests.service.table import footage


@pytest.fixture(scope="module")
def links():
    """At 15 frames a second, as from a laptop in a dim room."""
    return [footage.link(index)[::2] for index in range(len(demo_round.CLIPS))]


@pytest.fixture
def page(open_page, server):
    """The home page. The check and practice ask for the demo's symbols, the one that its first link draws first."""
    symbols = footage.CARD["symbols"]
    drawn = demo_round.DRAWN[0] - 1
    card = server.http.put("/v1/cards/check", json={"symbols": symbols[drawn:] + symbols[:drawn]}).json()
    tables.save_demo_card(server)
    page = open_page()
    page.route("**/v1/cards?level=blue", lambda route: route.fulfill(json=[card]))
    page.goto(server.url)
    return page


def draw_the_round(page, links):
    """Nobody touches the page: the referee finds each drawing's start and end."""
    for done, link in enumerate(links):
        tables.wait_for(page, "draw", links=done)
        expect(page.locator("main :is(video, canvas, img, .ink, .card, .die)")).to_have_count(0)
        camera.draw(page, link, page.locator(f'[data-phase="draw"][data-links="{done}"]'))
    expect(page.locator('[data-phase="draw"]')).to_have_count(0)


def test_rounds_are_played_from_set_up_to_the_reveal_with_no_click_between_links(page, server, links):
    tables.set_up(page, camera="page")
    page.get_by_label("Our own printed cards and die").check()
    tables.start(page)
    backstage = tables.Backstage(server, page)
    # The last player passes on the wrong symbol that they felt, as people do.
    links, drawn = ([*each[:3], each[2]] for each in (links, demo_round.DRAWN))

    expect(page.get_by_role("heading", name="Anna, hold out your palm")).to_be_visible()
    camera.show(page, links[0])
    expect(page.locator(".outcome:not(.readWrong) .ink").first).to_be_attached()
    page.get_by_role("button", name="Play", exact=True).click()

    page.get_by_role("button", name="Enter the card and the die").click()
    page.locator(".saved-cards > button", has_text=tables.SAVED_CARD).click()
    page.get_by_role("button", name=f"Symbol {demo_round.DIE}").click()
    page.get_by_role("button", name="Ready").click()
    draw_the_round(page, links)
    tables.space(page)
    tables.wait_for(page, "guess")
    ring = backstage.ring()
    tables.tap_numbers(page, dict(zip(ring[1:], drawn[1:], strict=True)))

    assert [link["symbol"] for link in backstage.view()["chain"]] == drawn
    expect(page.get_by_role("heading", name=f"The chain broke at {tables.NAMES[ring[2]]}")).to_be_visible()
    expect(page.locator(".chain .palm:has(.ink)")).to_have_count(4)
    expect(page.locator(".won")).to_have_text("★ 1 star")

    tables.space(page)
    page.get_by_role("button", name="Use a card on the screen").click()
    symbol = tables.peek(page)
    draw_the_round(page, links)
    tables.space(page)
    tables.wait_for(page, "guess")
    tables.tap_numbers(page, dict.fromkeys(backstage.ring()[1:], symbol))
    expect(page.locator(".chain .palm:has(.ink)")).to_have_count(4)
    assert backstage.view()["stars"] == [1, 3]


def test_the_camera_counts_fingers_and_the_round_is_revealed_with_no_tap(page, server):
    tables.set_up(page, tables.NAMES[:2], camera="page")
    tables.start(page)
    page.get_by_role("button", name="Play", exact=True).click()
    backstage = tables.Backstage(server, page)
    first, second = backstage.ring()
    camera.show(page, [Frame(footage.open_hand(["bottom", "top"][second]), 0)], loop=True)
    backstage.begin(symbol=5)
    backstage.draw(5, 5)
    backstage.move(first, type="decide", again=False)

    expect(page.locator(".beat")).to_be_attached()
    tables.wait_for(page, "reveal")
    [answer] = backstage.view()["answers"]
    assert (answer["seat"], answer["symbol"], answer["star"]) == (second, 5, True)


def test_practice_shows_what_was_read_and_keeps_a_clip_with_consent(page, server, links):
    page.get_by_role("button", name="Practise alone").click()
    expect(page.get_by_role("img", name="Hold the palm here")).to_be_visible()
    while page.locator(".target").get_attribute("data-answer") != "1":
        tables.space(page)
    page.get_by_label("We agree to keep these clips").check()
    camera.show(page, links[0])
    expect(page.get_by_text("1 of 1 read correctly")).to_be_visible()
    expect(page.get_by_text("Clips are kept in")).to_contain_text("camera-checks")
    assert {path.suffix for path in (server.data_dir / "camera-checks").iterdir()} == {".json", ".webm"}


def test_a_refused_camera_says_what_to_do_and_the_game_goes_on_by_taps(page):
    camera.refuse(page)
    tables.set_up(page, tables.NAMES[:2], camera="page")
    tables.start(page)
    expect(page.get_by_role("alert")).to_contain_text("allow the camera")
    page.get_by_role("button", name="Play by taps").click()
    tables.peek(page)
    expect(page.get_by_text("No camera is watching")).to_be_visible()
    tables.space(page)
    tables.wait_for(page, "draw", links=1)
