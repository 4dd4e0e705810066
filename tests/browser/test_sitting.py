"""A sitting from consent to another installation, with a collage in front of the camera."""

import json

from playwright.sync_api import expect
from typer.testing import CliRunner

from ladon.cli import build_app
from ladon.datasets.demo_round import CARD, DRAWN
from ladon.vision.frames.frame import Frame
from tests.browser import camera
from tests.browser.labelling import fail_once
from tests.collage import collage_of
from tests.sittings import begin, film


def footage(folder):
    """The plan of a short sitting, and the frames of each of its takes."""
    card = json.loads(CARD.read_bytes())
    drawing = collage_of(card["symbols"][DRAWN[0] - 1]["strokes"], folder)
    drawing += [Frame(drawing[-1].image, drawing[-1].t + number / 4) for number in range(1, 16)]
    lone_palm = [Frame(drawing[0].image, number / 4) for number in range(22)]
    plan = [{"card": card, "answer": DRAWN[0]}, {"card": card, "answer": None, "variety": "empty_palm"}]
    return plan, [drawing, lone_palm]


def ladon(*words):
    result = CliRunner().invoke(build_app(), [*map(str, words), "--json"], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def centre_of_the_ring(page):
    """In one step, since each save draws the ring anew."""
    box = page.evaluate("document.querySelector('.tip').getBoundingClientRect().toJSON()")
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=3)
    page.mouse.up()


def test_a_sitting_is_recorded_corrected_exported_and_evaluates_the_same_elsewhere(start_server, open_page, tmp_path):
    server, (plan, takes) = start_server(), footage(tmp_path / "collage")
    page = open_page(f"{server.url}/label#sitting")
    page.route(
        "**/v1/sittings",
        lambda route: route.continue_(
            post_data=route.request.post_data and json.dumps(route.request.post_data_json | {"plan": plan})
        ),
    )
    page.get_by_label("Who draws").fill("Аня")
    page.get_by_label("Whose palm").fill("<b>Боря</b>")
    page.get_by_label("I draw, and I agree").check()
    page.get_by_role("button", name="Begin").click()
    page.get_by_label("It is my palm, and I agree").check()
    assert server.http.get("/v1/sittings").json() == []
    page.get_by_role("button", name="Begin").dblclick()

    # From here to the report, nobody touches the page.
    expect(page.locator("#cue")).to_contain_text("<b>Боря</b>, hold an open palm")
    for frames, cue in zip(takes, ["Draw this", "Draw nothing"], strict=True):
        expect(page.locator("#cue h2")).to_have_text(cue)
        camera.show(page, frames, loop=frames is takes[-1])
    expect(page.locator("#figures dd")).to_have_text(["1 of 1", "0 of 1", "0 of 1"])
    expect(page.locator("[data-take='1'] .track").first).to_be_attached()
    [sitting] = server.http.get("/v1/sittings").json()
    assert "Ladon sends them nowhere" in sitting["consent"]["statement"]

    page.locator("[data-take='1']").get_by_role("link", name="Correct").click()
    page.wait_for_function("() => document.querySelector('.correcting video')?.videoWidth > 0")
    for _ in range(2):
        x, y = centre_of_the_ring(page)
        drag(page, (x, y), (x + 40, y))
        page.keyboard.press("ArrowUp")
    expect(page.locator("#touch-bar .pin")).to_have_count(2)
    expect(page.locator("#draft-status")).to_contain_text("Saved")
    take = server.http.get(f"/v1/sittings/{sitting['id']}/takes/1").json()
    first, second = (pin["frame"] for pin in take["corrections"]["pins"])
    moved = [number for number, frame in enumerate(take["frames"]) if frame != take["tracked"][number]]
    assert (second - first, moved) == (5, list(range(first, second + 1)))
    assert take["frames"][first]["tip_px"][0] > take["tracked"][first]["tip_px"][0] + 10
    assert take["size"][0] * take["size"][1] < takes[0][0].image[..., 0].size

    page.get_by_role("link", name="The whole sitting").click()
    with page.expect_download() as download:
        page.click("#export")
    empty = tmp_path / "elsewhere"
    imported = ladon("sittings", "import", download.value.path(), "--data", empty)
    here = ladon("evaluate", server.data_dir / "sittings" / sitting["id"], "--data", server.data_dir)
    assert ladon("evaluate", imported["folder"], "--data", empty) == here
    assert here["results"][0]["symbol"] == DRAWN[0]
    assert 0 < here["tip_found"] < 1  # The frames that were dragged away count against the tracker.


def test_touches_are_marked_on_the_timeline_and_survive_a_failed_save_in_russian(start_server, open_page, workspace):
    sitting = begin(workspace)
    film(workspace, sitting, 1)
    server, path = start_server(), f"/v1/sittings/{sitting.id}/takes/1"
    page = open_page(f"{server.url}/label#review", locale="ru-RU")
    page.click("#show-confirmed")
    page.get_by_role("link", name="Исправить по кадрам").click()

    def touches():
        return server.http.get(path).json()["corrections"]["touches"]

    fail_once(page, "**/corrections")
    bar = page.locator("#touch-bar").bounding_box()
    drag(page, *[(bar["x"] + bar["width"] * (frame + 0.5) / 30, bar["y"] + 5) for frame in (10, 14)])
    expect(page.locator("#draft-status")).to_contain_text("Не сохранено. Судья не отвечает")
    page.get_by_role("link", name="Весь сеанс").click()
    page.get_by_role("link", name="Исправить", exact=True).click()
    page.get_by_role("button", name="Ещё раз").click()
    expect(page.locator("#draft-status")).to_contain_text("Сохранено.")
    assert touches() == [[0, 9], [15, 29]]

    server.http.put(f"{path}/corrections", json={"corrections": {"pins": [], "touches": [[3, 4]]}})
    page.keyboard.press("t")
    expect(page.locator("#draft-status")).to_contain_text("в другом месте")
    assert touches() == [[3, 4]]
    page.get_by_role("button", name="Оставить мои").click()
    expect(page.locator("#draft-status")).to_contain_text("Сохранено.")
    assert touches() == [[1, 9], [15, 29]]

    page.get_by_role("link", name="Весь сеанс").click()
    page.wait_for_function("() => document.querySelector('.takes video')?.readyState > 1")
    page.get_by_role("link", name="Переснять").click()
    expect(page.locator("main")).to_contain_text("заменит прежний вместе с исправлениями")
    expect(page.locator("video")).to_have_count(0)
    page.get_by_role("button", name="Это мы, и мы согласны").click()
    expect(page.locator("#cue")).to_contain_text("Как в игре")
    page.keyboard.press("Space")
    expect(page.locator("#cue")).to_contain_text("запись не идёт")
