"""The table screen with no camera: the keyboard, overruling, saving, names and languages."""

import csv
import io
import json

import PIL.Image
import pytest
from playwright.sync_api import expect

from tests.browser import tables
from tests.browser.tables import sit_down
from tests.service.table import footage

AWKWARD = ['<img src=x onerror="throw 1">', "=1+1", "Анна-Мария-Александра-Константиновна", 'O"Neil; Jr,']


def swap_game(page, game):
    """The page will find this game when it is next loaded."""
    session = {**json.loads(page.evaluate("localStorage['ladon.table']")), "game": game}
    page.evaluate("session => { localStorage['ladon.table'] = session }", json.dumps(session))


def downloaded(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    return download.value.path().read_bytes()


def tab_to(page, name):
    control = page.get_by_role("button", name=name)
    expect(control).to_be_visible()
    tables.settled(page)
    for _ in range(40):
        page.keyboard.press("Tab")
        if control.evaluate("element => element === document.activeElement"):
            return
    raise AssertionError(f"Tab never reaches {name}")


def test_a_round_by_keyboard_with_a_skip_an_undo_a_pause_and_a_second_attempt(open_page, server):
    page = open_page(server.url)
    page.get_by_label("None: play by taps").press("Space")
    page.get_by_label("Player 4", exact=True).press("Enter")
    page.keyboard.press("Enter")
    tables.wait_for(page, "look")
    backstage = tables.Backstage(server, page)

    page.keyboard.down("Space")
    expect(page.locator(".peek .card")).to_be_visible()
    page.keyboard.press("4")
    symbol = int(page.locator(".peek .chosen").get_attribute("data-symbol"))
    page.keyboard.up("Space")
    expect(page.locator(".card, .die")).to_have_count(0)
    tables.wait_for(page, "draw", links=0)
    assert backstage.view(backstage.ring()[0])["die"] == symbol

    tables.space(page)
    tables.wait_for(page, "draw", links=1)
    tab_to(page, "Undo the last link")
    tables.space(page)
    tables.wait_for(page, "draw", links=0)

    tab_to(page, "Pause")
    page.keyboard.press("Enter")
    tables.wait_for(page, "paused")
    page.reload()
    tables.wait_for(page, "paused")
    for links in range(4):
        tables.space(page)
        tables.wait_for(page, "draw", links=links)
    tables.space(page)
    tab_to(page, "Second attempt")
    page.keyboard.press("Enter")
    for links in range(3):
        tables.wait_for(page, "draw", links=links)
        tables.space(page)
    for seat in backstage.ring()[1:]:
        tab_to(page, f"Player {seat + 1} shows {symbol}")
        page.keyboard.press("Enter")
    tables.wait_for(page, "reveal")
    assert backstage.view()["stars"] == [2]


def test_on_a_question_mark_the_first_player_must_pick_while_holding(open_page, server):
    page = open_page()
    backstage = sit_down(page, server)
    while backstage.view(backstage.ring()[0])["die"] != "?":
        swap_game(page, server.http.post("/v1/games", json={"game": "ladon", "players": tables.NAMES}).json())
        backstage = tables.Backstage(server, page)
    page.reload()
    tables.wait_for(page, "look")
    page.keyboard.down("Space")
    expect(page.get_by_text("slide to any symbol")).to_be_visible()
    page.keyboard.up("Space")
    expect(page.get_by_text("Hold again, and choose.")).to_be_visible()

    tables.settled(page)
    page.keyboard.down("Space")
    third = page.locator('.peek [data-symbol="3"]').bounding_box()
    page.mouse.move(third["x"] + 20, third["y"] + 20)
    page.keyboard.press("5")
    page.mouse.move(third["x"] + 21, third["y"] + 20)
    expect(page.locator(".peek .chosen")).to_have_attribute("data-symbol", "5")
    page.locator('.peek [data-symbol="2"]').hover()
    expect(page.locator(".peek .chosen")).to_have_attribute("data-symbol", "2")
    page.keyboard.up("Space")
    tables.wait_for(page, "draw")
    assert backstage.view(backstage.ring()[0])["die"] == 2


def test_the_table_overrules_an_answer_upholds_a_foul_and_gives_its_drawings(open_page, server):
    page = open_page(server.url)
    tables.set_up(page)
    page.get_by_label("Everyone agrees to keep our drawings").check()
    tables.start(page)
    backstage = tables.Backstage(server, page)
    ring = backstage.ring()
    backstage.begin()
    backstage.draw(3, 3, 3, 3)
    backstage.move(ring[0], type="decide", again=False)
    tables.tap_numbers(page, {ring[1]: 3, ring[2]: 1, ring[3]: 3})
    expect(page.locator(".won")).to_have_text("★ 1 star")

    page.locator(f'.chain [data-seat="{ring[2]}"] button').click()
    page.get_by_role("button", name="Symbol 3").click()
    expect(page.locator(".won")).to_have_text("★ 3 stars")
    expect(page.locator(f'.chain [data-seat="{ring[2]}"]')).to_contain_text("was 1")
    page.locator(f'.chain [data-seat="{ring[2]}"] button').click()
    page.get_by_role("button", name="Uphold a foul").click()
    expect(page.locator(".won")).to_have_text("★ 2 stars")

    with page.expect_response("**/gestures") as queued:
        tables.space(page)
    assert queued.value.json()["added"] + queued.value.json()["already"] == 4
    tables.wait_for(page, "look", round=2)


def test_a_photographed_card_is_read_kept_and_played(open_page, server, tmp_path):
    photo = tmp_path / "card.png"
    PIL.Image.new("RGB", (900, 500), "white").save(photo)
    page = open_page()
    backstage = sit_down(page, server)
    page.get_by_role("button", name="Use a printed card").click()
    tables.space(page)
    page.locator("dialog [type=file]").set_input_files(photo)
    expect(page.get_by_text("Five symbols could not be found")).to_be_visible()

    footage.printed_card().save(photo)
    page.locator("dialog [type=file]").set_input_files(photo)
    page.get_by_label("Keep this card as").fill("granny")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Kept as “granny”.")).to_be_visible()
    page.get_by_role("button", name="Symbol 2").click()
    page.get_by_role("button", name="Ready").click()
    tables.wait_for(page, "draw")
    expect(page.locator(".card")).to_have_count(0)

    secret = backstage.view(backstage.ring()[0])
    assert secret["die"] == 2
    assert secret["card"]["symbols"] == server.http.get("/v1/cards/granny").json()["symbols"]


@pytest.mark.parametrize(
    ("locale", "title", "buttons", "separator"),
    [
        ("de-DE", "Palm Reader", ["Save a picture", "Scores", "Save scores as CSV"], ","),
        ("ru-RU", "Всё на ладони", ["Сохранить картинку", "Счёт", "Сохранить счёт в CSV"], ";"),
    ],
)
def test_names_stay_text_and_fit_a_phone_in_either_language(open_page, server, locale, title, buttons, separator):
    page = open_page(server.url, phone=True, locale=locale)
    expect(page.get_by_role("heading", level=1)).to_have_text(title)
    assert tables.fits_its_width(page)
    backstage = sit_down(page, server, AWKWARD)

    def check(phase):
        tables.wait_for(page, phase)
        assert tables.fits_its_width(page), phase
        expect(page.locator("main img")).to_have_count(0)

    for round_ in range(4):
        ring = backstage.ring()
        steps = {
            "look": backstage.begin,
            "draw": lambda: backstage.draw(3, 3, 3, 3),
            "decide": lambda ring=ring: backstage.move(ring[0], type="decide", again=False),
            "guess": lambda ring=ring: [backstage.move(seat, type="guess", symbol=3) for seat in ring[1:]],
            "reveal": lambda round_=round_: round_ < 3 and backstage.move(type="next"),
        }
        for phase, step in steps.items():
            check(phase)
            step()
    expect(page.locator(".chain .name")).to_have_text([AWKWARD[seat] for seat in ring])

    picture = PIL.Image.open(io.BytesIO(downloaded(page, buttons[0])))
    assert (picture.format, picture.width) == ("PNG", 1400)
    assert len(picture.getcolors(2**24)) > 100
    page.get_by_role("button", name=buttons[1], exact=True).click()
    rows = list(csv.reader(io.StringIO(downloaded(page, buttons[2]).decode("utf-8-sig")), delimiter=separator))
    assert {row[1] for row in rows[1:-1]} == {AWKWARD[0], "'=1+1", *AWKWARD[2:]}
    assert [row[-1] for row in rows[1:]] == ["3", "3", "3", "3", "12"]


def test_a_game_that_the_server_has_lost_leads_home(open_page, server):
    page = open_page()
    swap_game(page, {**sit_down(page, server).game, "id": "0" * 16})
    page.reload()
    expect(page.get_by_role("link", name="Smileys")).to_be_visible()
    for name in ("Smileys", "Teach the referee"):
        assert server.http.get(page.get_by_role("link", name=name).get_attribute("href")).status_code == 200
