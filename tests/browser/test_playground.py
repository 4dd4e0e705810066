"""The playground, used as an app's developer would."""

import os
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from ladon import Referee
from ladon.referee.choosing import read_symbols
from tests.air_films import pointing_hand
from tests.browser.camera import refuse, show

TRIANGLE = [(50, 10), (90, 85), (10, 85), (50, 10)]
HOOK = [(30, 10), (30, 75), (45, 90), (60, 75)]
AWKWARD_NAME = '<b>it\'s</b> "$(id)" \\ крюк'


def draw(page, points):
    page.locator(".pad").scroll_into_view_if_needed()
    box = page.locator(".pad").bounding_box()
    for number, (x, y) in enumerate(points):
        page.mouse.move(box["x"] + box["width"] * x / 100, box["y"] + box["height"] * y / 100, steps=2)
        if number == 0:
            page.mouse.down()
    expect(page.locator(".ranks li").first).to_be_visible()  # While the button is still down.
    page.mouse.up()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_a_drawn_symbol_is_ranked_kept_and_copied_as_programs_that_run(server, open_page):
    if not (shutil.which("curl") and shutil.which("node")):
        pytest.skip("curl or Node is not installed")
    page = open_page(f"{server.url}/playground", permissions=["clipboard-read", "clipboard-write"])
    draw(page, TRIANGLE)
    expect(page.locator("#verdict")).to_have_text("Sure: triangle")
    press(page, "Clear")
    draw(page, HOOK)
    page.get_by_label("Its name").fill(AWKWARD_NAME)
    page.get_by_role("button", name="Add as a symbol").dblclick()
    page.get_by_label("Direction and angle count for all").check()
    page.reload()
    expect(page.locator("#chosen li")).to_have_count(9)
    draw(page, HOOK)
    expect(page.locator("#verdict")).to_have_text(f"Sure: {AWKWARD_NAME}")

    direct = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    for language, runner, printed in [
        ("curl", ["sh"], '"symbol":9'),
        ("Python", [sys.executable], f"{AWKWARD_NAME} True"),
        ("JavaScript", ["node", "--input-type=module"], f"{AWKWARD_NAME} true"),
    ]:
        press(page, language)
        press(page, "Copy")
        program = page.evaluate("navigator.clipboard.readText()")
        done = subprocess.run(runner, input=program, env=direct, capture_output=True, encoding="utf-8", check=False)
        assert printed in done.stdout, done.stderr


def test_swipes_the_deck_and_a_failed_request_in_russian_on_a_phone(server, open_page):
    page = open_page(f"{server.url}/playground", phone=True, locale="ru")
    press(page, "Взмахи")
    draw(page, [(90, 50), (10, 52)])
    expect(page.locator("#verdict")).to_have_text("Точно: left")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.get_by_role("button", name="Убрать: swipe/right").dblclick()
    expect(page.locator("#chosen li")).to_have_count(5)
    press(page, "Только мои")
    expect(page.locator("#verdict")).to_have_text("Выберите хотя бы два символа.")
    press(page, "Взмахи")
    expect(page.locator("#verdict")).to_have_text("Точно: left")

    page.route("**/v1/recognize", lambda route: route.abort(), times=1)
    page.get_by_text("Выбрать из колоды").click()
    page.get_by_label("Поиск по имени").fill("HEART")
    page.locator("#offered").get_by_role("button", name="heart", exact=True).click()
    press(page, "Попробовать снова")
    expect(page.locator(".ranks li")).to_have_count(6)


def test_drawn_symbols_outlive_a_change_of_set_and_are_saved_as_a_file_for_symbols(server, open_page, tmp_path):
    page = open_page(f"{server.url}/playground")
    for points, name, mark in (HOOK, "hook", "direction counts"), (TRIANGLE, "stray", "to ignore"):
        draw(page, points)
        page.get_by_label("Its name").fill(name)
        page.get_by_label(mark).check()
        press(page, "Add as a symbol")
    press(page, "Digits")
    press(page, "Remove hook")
    press(page, "Bring back the symbols before")
    expect(page.locator("#chosen li")).to_have_count(12)
    with page.expect_download() as saving:
        press(page, "Save as a file")
    saving.value.save_as(tmp_path / "symbols.json")
    symbols, referee = read_symbols([str(tmp_path / "symbols.json")]), Referee()
    found = [referee.recognize(symbols, [points]) for points in (HOOK, HOOK[::-1], TRIANGLE)]
    assert [one.name if one.sure else None for one in found] == ["hook", None, None]


def test_a_swipe_in_the_air_is_ranked(server, open_page):
    """The hand goes to the camera's right: to the left of whoever faces it."""
    page = open_page(f"{server.url}/playground")
    press(page, "Swipes")
    refuse(page)
    press(page, "In the air")
    expect(page.locator("#air-status")).to_contain_text("not allowed")
    refuse(page, None)
    press(page, "Try again")
    show(page, pointing_hand([20, 20, 300, 300, 300, 300], steps=6))
    expect(page.locator("#verdict")).to_have_text("Sure: left")
