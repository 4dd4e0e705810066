"""Sitting down to «Всё на ладони» as people do, and looking behind the screen as only a test can."""

from playwright.sync_api import expect

from tests.service.table.footage import CARD

NAMES = ["Anna", "Boris", "Vera", "Gleb"]
SAVED_CARD = "kitchen"


def set_up(page, names=NAMES, *, camera="none", scoring="classic"):
    """Fill in the home page. It works in either language."""
    inputs = page.locator(".players input")
    expect(inputs).to_have_count(4)
    for _ in range(4 - len(names)):
        page.locator('[data-key="remove-0"]').click()
    for _ in range(len(names) - 4):
        page.locator('[data-key="add"]').click()
    for seat, name in enumerate(names):
        inputs.nth(seat).fill(name)
    page.locator(f'[name="camera"][value="{camera}"]').check()
    page.locator(f'[name="scoring"][value="{scoring}"]').check()


def start(page):
    page.locator(".setup footer button").click()
    expect(page.locator(".setup")).to_have_count(0)


def wait_for(page, phase, **more):
    """Until the table screen, or a phone, shows a phase (and a round, or a number of links)."""
    marks = "".join(f'[data-{name}="{value}"]' for name, value in {"phase": phase, **more}.items())
    expect(page.locator(marks)).to_be_visible()


def save_demo_card(server):
    server.http.put(f"/v1/cards/{SAVED_CARD}", json=CARD).raise_for_status()


def peek(page):
    """Hold the panel, slide to symbol 2 if the die shows a "?", let go, and start. Gives the symbol to draw."""
    page.locator(".peek").hover()
    page.mouse.down()
    if page.locator(".peek .die").get_attribute("data-die") == "?":
        page.locator('.peek [data-symbol="2"]').hover()
    symbol = int(page.locator(".peek .chosen").get_attribute("data-symbol"))
    page.mouse.up()
    # The countdown would start the round too, and on a slow machine it may win.
    page.evaluate("document.querySelector('.after-peek button')?.click()")
    wait_for(page, "draw", links=0)
    return symbol


def tap_numbers(page, numbers):
    """`numbers` by seat. Once all are tapped, Space sends them, if the countdown has not."""
    for seat, number in numbers.items():
        page.locator(f'.shown [data-key="{seat}-{number}"]').click()
    page.evaluate("document.querySelector('.answers [data-space]')?.click()")
    wait_for(page, "reveal")


def fits_its_width(page):
    return page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


class Backstage:
    """The game that a table page has started, reached over REST."""

    def __init__(self, server, page):
        self.http = server.http
        self.game = page.evaluate("JSON.parse(localStorage['ladon.table']).game")
        self.path = f"/v1/games/{self.game['id']}"

    def headers(self, seat=None):
        token = self.game["host_token"] if seat is None else self.game["seats"][seat]["token"]
        return {"Authorization": f"Bearer {token}"}

    def view(self, seat=None):
        return self.http.get(self.path, headers=self.headers(seat)).raise_for_status().json()

    def move(self, seat=None, /, **move):
        return self.http.post(f"{self.path}/moves", json=move, headers=self.headers(seat)).raise_for_status().json()

    def ring(self):
        """The seats in the order of play."""
        view = self.view()
        return [(view["first"] + index) % len(view["players"]) for index in range(len(view["players"]))]

    def begin(self, symbol=3):
        """Start the round with the demo's card."""
        self.move(self.view()["first"], type="ready", card=CARD, symbol=symbol)

    def draw(self, *symbols):
        for symbol in symbols:
            self.move(type="draw", strokes=CARD["symbols"][symbol - 1]["strokes"])
