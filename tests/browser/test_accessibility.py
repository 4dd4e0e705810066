"""Every page and screen, checked by axe-core at a laptop's size in English and at a phone's in Russian."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser import tables
from tests.browser.stacked_games import StackedGame

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
VIOLATIONS = """async () => {
    const { violations } = await axe.run({ resultTypes: ["violations"], preload: false });
    return violations.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`));
}"""
# axe-core passes over text that has no letter in it.
LEAST_CONTRAST_OF_STARS = """() => {
    const { getForegroundColor, getBackgroundColor, getContrast } = axe.commons.color;
    axe.setup();
    const stars = [...document.querySelectorAll("b")].filter((mark) => mark.textContent.trim() === "★");
    const ratios = stars.map((star) => getContrast(getBackgroundColor(star), getForegroundColor(star)));
    axe.teardown();
    return stars.length ? Math.min(...ratios) : 0;
}"""


@pytest.fixture(params=["laptop", "phone"])
def device(request, open_page):
    """`device(url)` opens a page, and `page.check(selector)` notes what is wrong once that is on it."""
    if not AXE.exists():
        pytest.skip("axe-core is not installed: run `npm install`")
    found = []

    def device(url):
        phone = request.param == "phone"
        page = open_page(phone=phone, locale="ru-RU" if phone else "en-GB", signed_in=True)
        page.add_init_script(path=AXE)

        def check(selector):
            expect(page.locator(selector).first).to_be_visible()
            found.extend(f"{selector}: {fault}" for fault in page.evaluate(VIOLATIONS))
            if not tables.fits_its_width(page):
                found.append(f"{selector}: wider than the screen")

        page.check = check
        page.goto(url)
        return page

    yield device
    assert not found, "\n".join(found)


def check_dialog(page, *buttons):
    for button in buttons:
        page.locator(button).click()
    page.check("dialog")
    page.keyboard.press("Escape")


def test_the_palm_game_on_the_table_and_on_a_phone(device, lan_server):
    table = device(lan_server.url)
    table.check(".setup")
    check_dialog(table, '[data-key="rules"]')
    tables.set_up(table, camera="page")
    tables.start(table)
    backstage = tables.Backstage(lan_server, table)
    first, *others = backstage.ring()
    table.check(".codes, .seating .notice")
    table.locator("[data-space]").click()
    table.check(".check .target")
    table.locator("[data-space]").click()
    seat = {"game": "ladon", "id": backstage.game["id"], "token": backstage.game["seats"][first]["token"]}
    phone = device(f"{lan_server.url}/static/phone/")
    phone.evaluate("(seat) => localStorage['ladon.seat'] = JSON.stringify(seat)", seat)
    phone.reload()

    def check_both(phase):
        for page in (table, phone):
            page.check(f'[data-phase="{phase}"]')

    check_both("look")
    check_dialog(table, '[data-key="menu"]', "dialog > button >> nth=1")
    backstage.begin()
    check_both("draw")
    backstage.move(type="pause")
    check_both("paused")
    backstage.move(type="resume")
    backstage.draw(3, 3, 1, 1)
    backstage.move(first, type="decide", again=False)
    check_both("guess")
    for seat, symbol in zip(others, [3, 1, 1], strict=True):
        backstage.move(seat, type="guess", symbol=symbol)
    check_both("reveal")
    assert table.evaluate(LEAST_CONTRAST_OF_STARS) >= 4.5
    check_dialog(table, '[data-key="scores"]')
    backstage.move(type="end")
    check_both("over")
    table.locator('[data-key="newGame"]').click()
    table.check(".game-rows")


def test_smileys_on_the_table_and_on_a_phone(device, server):
    table = device(f"{server.url}/static/smileys/table.html")
    table.check(".setup")
    game = StackedGame(server, ["Ann", "Bob", "Cy"], "funny-1 red-1 red-2 red-3 red-4 red-6")
    table.evaluate(game.as_the_tables())
    table.reload()
    phone = device(game.hand_url(0))
    for phase, move in {"play": {"seat": 0, "card": "funny-1"}, "slap": None}.items():
        for page in (table, phone):
            page.check(f'[data-phase="{phase}"]')
        if move:
            game.in_turn(**move)
    game.move(type="end")
    for page in (table, phone):
        page.check('[data-phase="over"]')
    table.goto(f"{server.url}/static/smileys/slap.html")
    table.check(".setup")
    table.locator("form .primary").click()
    table.check(".watching .tag")


def test_the_other_pages(device, server):
    page = device(f"{server.url}/playground")
    page.check(".pad")
    page.goto(f"{server.url}/static/slides/")
    page.check("h1:visible")
    page.goto(f"{server.url}/join#spent")
    page.check("main p")
    page.goto(f"{server.url}/static/recording/")
    page.check(".drop")
    page.goto(server.url)
    page.locator("[href$=demo]").click()
    page.check(".chain")
    page.goto(f"{server.url}/label")
    page.check("nav a")
    for link in page.locator("nav a").all():
        link.click()
        page.wait_for_load_state("networkidle")
        page.check(f'nav a[aria-current][href="{link.get_attribute("href")}"]')
