"""The slides example, and so the client, against the real server."""

from pathlib import Path

from playwright.sync_api import expect

from tests.air_films import pointing_hand
from tests.browser.camera import show, wait_until_shown

ROOT = Path(__file__).parents[2]


def slide(page):
    return page.locator("section:visible h1")


def test_a_hand_turns_a_slide_with_each_swipe_and_none_with_its_way_back(server, open_page):
    page = open_page(f"{server.url}/static/slides/")
    show(page, pointing_hand([20, 20, 300, 300, 20, 20, 300, 300, 300], steps=6))
    wait_until_shown(page)
    expect(slide(page)).to_have_text("A mouse works too")


def test_with_no_camera_a_drag_turns_a_slide_and_a_twitch_does_not(server, open_page):
    page, asked = open_page(), []
    page.on("request", lambda sent: asked.append(sent.post_data_json) if sent.method == "POST" else None)
    page.add_init_script("window.fakeCamera.refusal = 'NotAllowedError'")
    page.goto(f"{server.url}/static/slides/")
    expect(page.locator("#problem")).to_contain_text("The camera did not open")
    for start, end in (600, 592), (800, 400):
        page.mouse.move(start, 150)
        page.mouse.down()
        page.mouse.move(end, 152, steps=4)
        page.mouse.up()
    expect(slide(page)).to_have_text("Swipe right to go back")
    assert [len(body["strokes"]) for body in asked] == [1]


def test_the_readme_shows_the_examples_own_lines():
    shown = (ROOT / "README.md").read_text("utf-8").partition("```js\n")[2].partition("```")[0]
    source = (ROOT / "service/web/slides/slides.js").read_text("utf-8")
    assert len([line for line in shown.splitlines() if line]) == 10
    assert all(line.removesuffix(";") in source for line in shown.splitlines())
