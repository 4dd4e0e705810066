"""«Смайлики» in real Chromium, against a real server. Only the order of the deck is arranged."""

import re
from contextlib import closing
from functools import partial

import pytest
from playwright.sync_api import expect

from ladon.store.database import Database
from ladon.store.keys import Keys
from tests.browser import camera, tables
from tests.browser.stacked_games import StackedGame
from tests.servers import wait_until
from tests.vision.slaps import cartoon_slap

# With these a short game has a Funny and a Joker, and the bot forgets to call its last card.
SHORT_GAME = """
    stop-4 green-6 yellow-3 reverse-4 funny-2 reverse-1
    red-1 red-8 blue-4 joker-2 plus2-red-blue stop-3
    yellow-2 blue-5 yellow-4 green-4 yellow-8 joker-1
    red-5 green-3 plus2-green-yellow reverse-2 red-7 stop-6 green-8 yellow-5 stop-1
"""
FUNNIES_FIRST = """
    funny-1 red-1 red-2 red-3 red-4 red-6
    funny-2 blue-1 blue-2 blue-3 blue-4 blue-6
    green-1 green-2 green-3 green-4 green-6 green-7
    red-5
"""
STOP_LAST = """
    red-1 red-3 red-6 red-8 funny-1 stop-1
    red-2 red-4 red-7 yellow-8 joker-1 green-1
    red-5
"""
THREE_RUNS = """
    red-1 red-4 green-7 blue-1 blue-4 yellow-1
    red-2 red-6 green-8 blue-2 blue-6 yellow-2
    red-3 green-6 blue-8 blue-3 blue-7 yellow-3
    red-5
"""
CUT = """selector => [...document.querySelectorAll(selector)]
    .filter((each) => each.scrollWidth > each.clientWidth + 1 || each.scrollHeight > each.clientHeight + 3)
    .map((each) => each.textContent)"""
COVERED = """selectors => {
    const [under, over] = selectors.map((selector) => [...document.querySelectorAll(selector)]);
    const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    const covered = (each) => over.some((other) => meet(each.getBoundingClientRect(), other.getBoundingClientRect()));
    return under.filter(covered).map((each) => each.textContent);
}"""
MARKUP = "<img src=x onerror=1>"


class StackedDeck:
    """Answers a table's request for a new game with one whose shuffle came out as given."""

    def __init__(self, server, table, top_cards):
        def answer(route):
            self.game = StackedGame(server, top_cards=top_cards, **route.request.post_data_json)
            route.fulfill(status=201, json=self.game.created)

        table.route("**/v1/games", answer)

    def now(self):
        return self.game.now()

    def when_the_bot_has_moved(self):
        def settled():
            match = self.now()
            wish = match.self_move()
            return (not wish or wish.move.type == "catch") and match

        return wait_until(settled, "the bot has moved")


@pytest.fixture
def stack_deck(lan_server):
    return partial(StackedDeck, lan_server)


def deal(table, people, bots):
    for _ in range(2):
        table.get_by_role("button", name="Add a player").click()
    for bot in ("Remove Bot 3", "Remove Bot 2"):
        table.get_by_role("button", name=bot).click()
    if len(people) == 2:
        table.get_by_role("button", name="Remove Player 3").click()
    for seat, name in enumerate(people):
        table.get_by_role("textbox", name=f"Player {seat + 1}").fill(name)
    for _ in range(bots):
        table.get_by_role("button", name="Add a bot").click()
    table.get_by_role("button", name="Deal").click()


def hand_of(table, name):
    with table.context.expect_page() as opened:
        table.get_by_role("link", name=name).click()
    return opened.value


def press(phone, version, key):
    """Press a button of that version of the game, unless the bot gets in first. True if it was pressed."""
    phone.wait_for_function("(version) => document.querySelector('main').dataset.version >= version", arg=version)
    return phone.evaluate(
        """([version, key]) => {
            const button = document.querySelector(`[data-version="${version}"] [data-key="${key}"]`);
            button?.click();
            return Boolean(button);
        }""",
        [version, key],
    )


def test_two_phones_and_a_bot_play_to_the_end_through_a_slap_and_a_catch(open_page, lan_server, stack_deck):
    table = open_page(f"{lan_server.phone_url}/static/smileys/table.html")
    deck = stack_deck(table, SHORT_GAME)
    deal(table, ["Аня", MARKUP], bots=1)
    codes = [table.locator(f'li[data-seat="{seat}"] .qr').get_attribute("data-url") for seat in (0, 1)]
    phones = anya, other = open_page(codes[0], phone=True, locale="ru-RU"), open_page(codes[1], phone=True)
    table.get_by_role("button", name="To the table").click()

    expect(table.locator(".seats strong")).to_have_text(["Аня", MARKUP, "Bot 3"])
    expect(table.get_by_role("heading")).to_have_text("Аня to play")
    expect(anya.locator(".hand .goes")).to_have_count(3)
    expect(other.locator(".hand button")).to_have_count(6)
    anya.get_by_role("button", name="зелёный 6").tap()
    expect(anya.get_by_role("alert")).to_have_text("Эта карта не подходит: нужен красный или номер 5.")
    assert anya.evaluate("document.documentElement.scrollWidth") == 360

    seen = set()
    while not (match := deck.when_the_bot_has_moved()).over:
        views = [match.view(seat) for seat in (0, 1)]
        if match.state.phase == "slap":
            other.get_by_role("button", name="Slap!").tap()
            expect(table.locator('.seats [data-seat="1"]')).to_contain_text("Slapped")
            anya.get_by_role("button", name="Хлоп!").tap()
            wait_until(lambda: len(deck.now().state.hands[0]) == len(views[0]["hand"]) + 2, "Аня draws")  # noqa: B023
            seen.add("slap")
        elif match.state.catchable(2):
            other.reload()
            other.get_by_role("button", name="Catch Bot 3!").tap()
            expect(table.get_by_role("status")).to_have_text(f"Bot 3 is caught by {MARKUP}, and draws 4 cards.")
            seen.add("catch")
        else:
            seat = next((seat for seat in (0, 1) if "last" in views[seat]["moves"]), match.state.turn)
            key = "last" if "last" in views[seat]["moves"] else next(iter(views[seat]["playable"]), "draw")
            if press(phones[seat], match.version, key) and key.startswith("joker"):
                phones[seat].get_by_role("dialog").get_by_role("button", name=re.compile("blue|синий")).tap()
                seen.add("joker")
        wait_until(lambda: deck.now().version > match.version, "the move is made")

    assert seen == {"slap", "catch", "joker"}
    winner = match.state.winner
    expect(table.get_by_role("heading")).to_have_text(f"{match.players[winner]} wins!")
    expect(anya.get_by_role("heading")).to_have_text(re.compile("Вы победили!" if winner == 0 else "Побеждает"))


def show_slap(page, landings):
    camera.show(page, cartoon_slap(landings, seconds=max(landings) + 0.6))


def test_the_camera_calls_a_slap_in_a_game_and_leaves_a_dead_heat_to_the_host(open_page, lan_server, stack_deck):
    table = open_page(f"{lan_server.url}/static/smileys/table.html")
    deck = stack_deck(table, FUNNIES_FIRST)
    deal(table, ["Ann", "Bob", "Cy"], bots=0)
    anns = hand_of(table, "Ann")
    anns.get_by_role("button", name="Funny").click()
    expect(anns.get_by_role("button", name="Slap!")).to_be_visible()
    anns.close()
    table.get_by_role("button", name="To the table").click()
    table.get_by_role("button", name="Call slaps by camera").click()
    table.get_by_role("dialog").get_by_role("button", name="To the table").click()

    show_slap(table, [0.55, 0.4, 0.75])
    expect(table.get_by_role("status")).to_have_text("Cy is the slowest, and draws 2 cards.")

    deck.game.in_turn(1, card="funny-2")
    expect(table.get_by_role("heading", name="Hands on the pile!")).to_be_visible()
    show_slap(table, [0.7, 0.7, 0.4])
    expect(table.get_by_role("dialog")).to_contain_text("Too close to call")
    assert deck.now().state.phase == "slap"
    table.get_by_role("dialog").get_by_role("button", name="Bob").click()
    expect(table.get_by_role("status")).to_have_text("Bob is the slowest, and draws 2 cards.")


def test_slap_only_mode_explains_a_refused_camera_and_then_shows_a_photo_finish(open_page, lan_server):
    page = open_page(f"{lan_server.url}/static/smileys/slap.html", locale="ru-RU")
    camera.refuse(page)
    page.get_by_role("button", name="Включить камеру").click()
    expect(page.get_by_role("alert")).to_contain_text("разрешите камеру")
    camera.refuse(page, None)
    page.get_by_role("button", name="Включить камеру").click()
    for _ in range(9):
        page.get_by_role("button", name="Игрок 1").press("ArrowLeft")

    camera.show(page, cartoon_slap([0.75, 0.4, 0.55], seconds=1.35, bearings=[45, 210, 330]))
    expect(page.get_by_role("heading", name="Позже всех: Игрок 1")).to_be_visible()
    expect(page.locator(".ranking strong")).to_have_text(["Игрок 2", "Игрок 3", "Игрок 1"])
    expect(page.locator(".finish .landed")).to_have_count(3)
    page.get_by_role("slider").press("Home")
    expect(page.locator(".finish .landed")).to_have_count(0)


def test_the_hand_keeps_still_the_last_call_is_above_the_slap_pad_and_a_last_stop_is_explained(
    open_page, lan_server, stack_deck
):
    table = open_page(f"{lan_server.phone_url}/static/smileys/table.html")
    deck = stack_deck(table, STOP_LAST)
    deal(table, ["Анна-Мария-Александра-Константиновна", "Bob"], bots=0)
    anna, bob = (open_page(tables.code_for(table, seat), phone=True) for seat in (0, 1))
    expect(bob.locator(".hand button")).to_have_count(6)
    tops = {bob.locator(".hand").bounding_box()["y"]}

    def move(seat, **move):
        view = deck.game.move(seat, **move)
        expect(bob.locator("main")).to_have_attribute("data-version", str(view["version"]))
        tops.add(bob.locator(".hand").bounding_box()["y"])

    for hers, his in [("red-1", "red-2"), ("red-3", "red-4"), ("red-6", "red-7"), ("red-8", "yellow-8")]:
        move(0, type="play", card=hers)
        move(1, type="play", card=his)
    move(0, type="play", card="funny-1")
    expect(bob.locator('[data-key="catch-0"]')).to_be_visible()
    anna.get_by_role("button", name="Last Smiley!").tap()
    expect(bob.locator('[data-key="catch-0"]')).to_have_count(0)
    expect(anna.get_by_role("button", name="Slap!")).to_be_visible()
    move(0, type="slap")
    move(1, type="slap")
    move(1, type="play", card="joker-1", colour="blue")
    move(0, type="play", card="stop-1")
    expect(bob.locator(".news")).to_contain_text("plays a Stop as the last card. That does not win: they draw one.")
    assert len(tops) == 1

    expect(hand_of(table, "Bob").locator(".hand button")).to_have_count(3)
    expect(bob.get_by_role("alert")).to_contain_text("Your hand was opened on the table’s computer.")
    table.get_by_role("button", name="To the table").click()
    tables.menu(table, "Players")
    table.get_by_role("button", name="Drop: Bob").click()
    tables.confirm(table)
    expect(bob.get_by_role("heading", name="You are out of this game")).to_be_visible()
    expect(table.locator(".news")).to_contain_text("Bob")
    for page in (table, anna):
        expect(page.locator(".seats li", has_text="a bot plays").locator("strong")).to_have_text("Bob")
    anna.get_by_role("button", name="Leave the game").tap()
    expect(anna.get_by_role("dialog")).to_contain_text("This will end the game")


def test_a_reload_keeps_the_names_the_option_the_camera_and_where_the_arms_are(open_page, server):
    table = open_page(f"{server.url}/static/smileys/table.html")
    table.get_by_label("+2s add up").check()
    table.get_by_role("button", name="Add a player").click()
    table.keyboard.type("Bob\n")
    table.reload()
    expect(table.get_by_label("+2s add up")).to_be_checked()
    table.get_by_role("button", name="Deal").click()
    table.get_by_role("button", name="To the table").click()
    table.get_by_role("button", name="Call slaps by camera").click()
    tag = table.get_by_role("dialog").get_by_role("button", name="Bob")
    even = tag.get_attribute("style")
    tag.press("ArrowLeft")
    moved = tag.get_attribute("style")

    table.reload()
    expect(table.get_by_role("button", name="Turn the camera off")).to_be_visible()
    tables.menu(table, "Aim the camera")
    assert tag.get_attribute("style") == moved != even


def test_slap_only_mode_ignores_hands_lifting_and_never_leaves_an_old_loser_up(open_page, server):
    page = open_page(f"{server.url}/static/smileys/slap.html")
    verdicts = [
        {"order": [1, 2, 3, 0], "slowest": 0, "reason": None, "times": [0.6, 0.4, 0.45, 0.5]},
        {"order": [1, 2], "slowest": None, "reason": "missing_hands", "times": [None, 0.4, 0.5, None]},
    ]

    def judge(route):
        start = float(re.search(rb'name="times"\r\n\r\n([\d.]+)', route.request.post_data_buffer)[1])
        verdict = verdicts.pop(0)
        route.fulfill(json={**verdict, "times": [t and start + t for t in verdict["times"]]})

    page.route("**/v1/slap/frames", judge)
    page.get_by_role("button", name="Add a player").click()
    page.get_by_role("button", name="Start watching").click()
    slap = cartoon_slap([0.6, 0.4, 0.45, 0.5], seconds=2.3, leaves_at=1.3, fps=15)
    camera.show(page, slap[:18])
    expect(page.get_by_role("heading", name="Player 1 is last")).to_be_visible()
    camera.show(page, slap[18:])
    camera.wait_until_shown(page)
    assert len(verdicts) == 1
    camera.show(page, cartoon_slap([None, 0.4, 0.5, None], seconds=1.2, fps=15))
    expect(page.get_by_role("heading", name="No hand seen from: Player 1, Player 4")).to_be_visible()


def test_slap_only_mode_calls_a_slap_that_follows_a_quick_one(open_page, server):
    page = open_page(f"{server.url}/static/smileys/slap.html")
    page.get_by_role("button", name="Start watching").click()
    for last, landings in {"Player 1": [0.7, 0.4, 0.5], "Player 3": [0.5, 0.4, 0.7]}.items():
        camera.show(page, cartoon_slap(landings, seconds=1.8, leaves_at=0.85))
        expect(page.get_by_role("heading", name=f"{last} is last")).to_be_visible()
        camera.wait_until_shown(page)


def test_during_a_slap_nobody_can_be_skipped_and_phones_have_a_pad_unless_the_camera_judges(open_page, server):
    game = StackedGame(server, ["Ann", "Bob", "Cy"], FUNNIES_FIRST)
    table, phone = open_page(), open_page(game.hand_url(1), phone=True)
    table.add_init_script(game.as_the_tables())
    table.goto(f"{server.url}/static/smileys/table.html")
    table.get_by_role("button", name="Call slaps by camera").click()
    table.get_by_role("dialog").get_by_role("button", name="To the table").click()
    tables.menu(table, "Players")
    expect(table.get_by_role("button", name="Skip")).to_have_count(1)
    game.in_turn(0, card="funny-1")
    expect(table.get_by_role("button", name="Skip")).to_have_count(0)
    expect(phone.get_by_role("heading", name="Hands on the pile!")).to_be_visible()
    expect(phone.locator(".slap-pad")).to_be_hidden()

    table.keyboard.press("Escape")
    table.get_by_role("button", name="Turn the camera off").click()
    expect(phone.locator(".slap-pad")).to_be_visible()


def test_on_a_narrow_screen_no_button_or_name_is_cut_or_covered(open_page, server):
    names = [f"Александра Константиновна {letter}" for letter in "АБВ"]
    game = StackedGame(server, names, THREE_RUNS)
    for turn in range(15):
        game.in_turn(turn % 3, card=THREE_RUNS.split()[6 * (turn % 3) + turn // 3])
    phone = open_page(game.hand_url(0), phone=True, locale="ru-RU")
    expect(phone.locator(".actions button")).to_have_count(4)
    phone.locator(".hand button").tap()
    expect(phone.get_by_role("alert")).to_be_visible()
    assert phone.evaluate(CUT, ".actions button, .seats strong") == []
    assert phone.evaluate(COVERED, [".actions button", ".toast"]) == []

    game.move(type="end")
    table = open_page(phone=True, locale="ru-RU", signed_in=True)
    table.add_init_script(game.as_the_tables())
    table.goto(f"{server.url}/static/smileys/table.html")
    expect(table.locator(".judging button")).to_have_count(3)
    assert table.evaluate(CUT, "button, .seats strong") == []
    assert table.evaluate(COVERED, [".felt, .news", ".judging button"]) == []
    assert tables.fits_its_width(phone) and tables.fits_its_width(table)


def test_slap_only_mode_on_another_device_has_a_field_for_its_key(open_page, server):
    with closing(Database.open(server.data_dir)) as database:
        key = Keys(database).create("slap phone")
    page = open_page(phone=True, locale="ru-RU", extra_http_headers={"X-Forwarded-For": "192.168.1.23"})
    page.goto(f"{server.url}/static/smileys/slap.html")
    for typed, then in {"ladon_wrong": "Этот ключ не подходит", key: "Включить камеру"}.items():
        page.get_by_label("Или введите ключ API").fill(typed)
        page.keyboard.press("Enter")
        expect(page.get_by_text(then)).to_be_visible()
