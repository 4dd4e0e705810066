"""Sitting down to «Всё на ладони» as people do, and looking behind the screen as only a test can."""

from pathlib import Path

from playwright.sync_api import expect

from tests.service.table.footage import CARD

NAMES = ["Anna", "Boris", "Vera", "Gleb"]
SAVED_CARD = "kitchen"
SAME_IN_RUSSIAN = {"English", "Ladon", "Wi-Fi", "QR-", "CSV", "HTTPS"}
"""Names, and the button that changes the language."""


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


def sit_down(page, server, names=NAMES, **choices):
    """From the home page to the first round, on a server with no phones."""
    page.goto(server.url)
    set_up(page, names, **choices)
    start(page)
    wait_for(page, "look")
    return Backstage(server, page)


def settled(page):
    """Until the page takes presses again, as it does a moment after each change of screen."""
    expect(page.locator("[data-settling]")).to_have_count(0)


def space(page):
    """One deliberate press of Space."""
    settled(page)
    page.keyboard.press("Space")


def menu(page, item):
    page.locator('[data-key="menu"]').click()
    page.get_by_role("dialog").get_by_role("button", name=item, exact=True).click()


def confirm(page):
    page.locator("dialog form .primary").click()


def code_for(table, seat):
    return table.locator(f'li[data-seat="{seat}"] .qr').get_attribute("data-url")


def set_hidden(page, hidden):
    page.evaluate(
        """hidden => {
            Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
            document.dispatchEvent(new Event("visibilitychange"));
        }""",
        hidden,
    )


def note_english(page):
    """A set that gathers every English word which this page's device shows from now on."""
    words = set()
    page.context.expose_function("sawLatin", lambda word: word in SAME_IN_RUSSIAN or words.add(word))
    page.context.add_init_script(path=Path(__file__).with_name("latin_words.js"))
    return words


def moves_sent(page):
    """A list that gathers the type of each move which this page sends from now on."""
    moves = []
    page.on("request", lambda sent: sent.url.endswith("/moves") and moves.append(sent.post_data_json["type"]))
    return moves


def in_sight(locator):
    """Whole on the screen, with no scrolling."""
    box = locator.bounding_box()
    return box["y"] >= 0 and box["y"] + box["height"] <= locator.page.viewport_size["height"]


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
        return self.view()["ring"]

    def begin(self, symbol=3):
        """Start the round with the demo's card."""
        self.move(self.view()["first"], type="ready", card=CARD, symbol=symbol)

    def draw(self, *symbols):
        for symbol in symbols:
            self.move(type="draw", strokes=CARD["symbols"][symbol - 1]["strokes"])

    def reveal(self, drawn, answers):
        """Play a round of symbol 3. None in `drawn` is a link that was not seen."""
        first, *others = self.ring()
        self.begin()
        for symbol in drawn:
            self.draw(symbol) if symbol else self.move(type="skip")
        self.move(first, type="decide", again=False)
        for seat, symbol in zip(others, answers, strict=True):
            self.move(seat, type="guess", symbol=symbol)
