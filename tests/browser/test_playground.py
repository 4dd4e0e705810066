"""The playground, used as an app's developer would."""

import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from playwright.sync_api import expect
from websockets.sync.client import connect

from ladon.vision.frames.frame import Frame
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
    page.get_by_label("Direction and angle count").check()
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
    page.get_by_role("button", name="Убрать: right").dblclick()
    expect(page.locator("#chosen li")).to_have_count(5)
    press(page, "Пусто")
    expect(page.locator("#verdict")).to_have_text("Выберите хотя бы два символа.")
    press(page, "Вернуть прежние символы")
    expect(page.locator("#verdict")).to_have_text("Точно: left")

    page.route("**/v1/recognize", lambda route: route.abort(), times=1)
    page.get_by_text("Выбрать из колоды").click()
    page.get_by_label("Поиск по имени").fill("HEART")
    page.locator("#offered").get_by_role("button", name="heart", exact=True).click()
    press(page, "Попробовать снова")
    expect(page.locator(".ranks li")).to_have_count(6)


def test_a_drawing_in_the_air_is_ranked_as_it_grows(server, open_page):
    """The socket is a stand-in, which sees a finger go to the camera's right: to the left of whoever faces it."""
    observations = [{"type": "frame", "drawing": True, "tip": [100 + 40 * step, 200]} for step in range(8)]
    page, openings = open_page(), []

    def serve(socket):
        def answer(message):
            if isinstance(message, str):
                openings.append(json.loads(message))
            elif observations:
                socket.send(json.dumps(observations.pop(0)))

        socket.on_message(answer)

    page.route_web_socket("**/v1/recognize/live", serve)
    page.goto(f"{server.url}/playground")
    press(page, "Swipes")
    refuse(page)
    press(page, "In the air")
    expect(page.locator("#air-status")).to_contain_text("not allowed")
    refuse(page, None)
    show(page, [Frame(np.zeros((48, 64, 3), np.uint8), 0)], loop=True)
    press(page, "Try again")
    expect(page.locator("#verdict")).to_have_text("Sure: left")
    with connect(f"{server.ws_url}/v1/recognize/live") as socket:
        socket.send(json.dumps(openings[0]))
        assert json.loads(socket.recv()) == {"type": "ready"}
    assert (openings[0]["surface"], openings[0]["mirror"]) == ("air", True)
