"""One game of each kind, from the home page to its end, in Firefox and in WebKit."""

from contextlib import closing

import pytest

from tests.browser.other_browsers import Firefox, WebKit
from tests.browser.stacked_games import StackedGame
from tests.servers import OWNER_KEY, wait_until

pytestmark = pytest.mark.slow

NOTE_REPORTS = """
    const { send } = WebSocket.prototype;
    const note = ({ data }) => (window.report = JSON.parse(data));
    WebSocket.prototype.send = function (message) {
        if (message instanceof Blob) this.addEventListener("message", note);
        send.call(this, message);
    };
"""
QUICK_WIN = """
    red-1 red-2 funny-1 joker-1 blue-3 blue-4
    red-6 red-7 red-8 blue-6 blue-7 green-1
    red-5
"""


@pytest.fixture(scope="module", params=[Firefox, WebKit])
def engine(request, tmp_path_factory):
    with closing(request.param(tmp_path_factory.mktemp("browser"))) as browser:
        browser.start()
        yield browser


@pytest.fixture
def home(engine, server):
    """The home page of a browser that remembers nothing but the owner's key."""
    engine.go(f"{server.url}/static/phone/")
    engine.run("localStorage.clear(); localStorage['ladon.key'] = JSON.stringify(arguments[0])", OWNER_KEY)
    engine.go(server.url)
    return engine


def test_a_game_of_palm_reader(home):
    page = home
    assert "Take the finger away" in page.text(".first-steps")
    for _ in range(2):
        page.click('[data-key="remove-0"]')
    page.click(f'[name="camera"][value="{"page" if page.has_camera else "none"}"]')
    page.run("const list = document.forms[0].rounds; list.value = 1; list.dispatchEvent(new Event('input'))")
    page.run(NOTE_REPORTS)
    page.click(".setup footer button")
    if page.has_camera:
        page.until("return window.report?.taken > 2 && 'tip' in report && !report.error")
        page.click(".check [data-space]")

    page.press(".peek")
    page.text(".peek .card")
    slide = "document.dispatchEvent(new KeyboardEvent('keydown', { key: '2', bubbles: true }))"
    page.run(slide)  # It counts only if the die shows a "?".
    symbol = page.text(".peek .chosen b")
    page.release()
    for links in range(2):
        page.click(f'[data-phase="draw"][data-links="{links}"] [data-space]')
    page.click('[data-phase="decide"] [data-space]')
    page.click(f'.shown [data-key$="-{symbol}"]')
    assert "1 star" in page.text(".won")
    page.click('[data-phase="reveal"] [data-space]')
    assert "1 star" in page.text(".final h1")


def test_a_game_of_smileys(home, server):
    page = home
    table = page.until("return document.querySelector('.elsewhere [href*=smileys]')?.href")
    page.go(table)
    page.click("form .primary")
    page.click(".onward .primary")
    assert "Player 1" in page.text(".felt h1")

    game = StackedGame(server, ["Ann", "Bob"], QUICK_WIN)
    page.go(game.hand_url(0))
    for hers, his in [("red-1", "red-6"), ("red-2", "red-7")]:
        page.click(f'.goes[data-key="{hers}"]')
        game.in_turn(1, card=his)
    page.click('.goes[data-key="funny-1"]')
    page.click(".slap-pad")
    wait_until(lambda: game.now().state.slapped, "Ann has slapped")
    game.move(1, type="slap")
    game.in_turn(1, card="red-8")
    page.click('.goes[data-key="joker-1"]')
    page.click(".colours button:nth-child(3)")
    game.in_turn(1, card="blue-6")
    page.click('.goes[data-key="blue-3"]')
    page.click('[data-key="last"]')
    game.in_turn(1, card="blue-7")
    page.click('.goes[data-key="blue-4"]')
    assert page.text('[data-phase="over"] h1') == "You win!"

    page.run(game.as_the_tables())
    page.go(table)
    assert page.text(".felt h1") == "Ann wins!"
