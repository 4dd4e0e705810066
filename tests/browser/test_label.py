"""The labelling page, driven as a person would: by mouse, camera and keyboard."""

import re

import pytest
from playwright.sync_api import expect

from ladon.datasets.demo_round import CLIPS
from ladon.vision.frames.frame import Frame
from ladon.vision.frames.sources import open_frames
from tests.browser import camera
from tests.browser.labelling import counts, draw, emptied, export
from tests.gestures import SHAPES, strokes_of
from tests.servers import Server

HOSTILE = "<img src=x onerror=alert(1)>"
NAMES = [f"ladon/{shape}" for shape in SHAPES]


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("label")) as server:
        yield server


@pytest.fixture
def server(running):
    return emptied(running)


def to_the_nearest_ten(strokes):
    return [[(round(x, -1), round(y, -1)) for x, y, _ in stroke] for stroke in strokes]


def test_record_label_correct_and_undo_and_the_export_holds_exactly_that(server, open_page):
    vee, cross = [[(10, 10), (50, 90), (90, 10)]], [[(10, 50), (90, 50)], [(50, 10), (50, 90)]]
    page = open_page(f"{server.url}/label")
    page.fill("#writer", HOSTILE)
    asked = []
    for number, strokes in enumerate([vee, cross, [[(20, 20), (80, 30)]]], start=1):
        asked.append(page.get_attribute("#prompt", "data-name"))
        draw(page, *strokes)
        page.keyboard.press("Enter")
        expect(page.locator("#saved")).to_have_text(f"Saved: {number}")
    page.keyboard.press("z")
    expect(page.locator("#saved")).to_have_text("Saved: 2")
    expect(page.locator("#prompt")).to_have_attribute("data-name", asked[2])
    assert len(set(asked)) == 3
    for row in export(server, all=True):  # Whatever the model made of them.
        server.http.post(f"/v1/gestures/{row['id']}/verdict", json={"label": row["suggested"]})

    played = [
        {"writer": "Боря", "strokes": strokes_of(shape, 1), "suggested": answer, "candidates": NAMES}
        for shape, answer in [("star", "ladon/circle"), ("plus", "ladon/plus"), ("zigzag", "ladon/zigzag")]
    ]
    server.http.post("/v1/gestures/queue", json={"gestures": played})
    page.keyboard.press("Shift+2")
    expect(page.locator("#proposed")).to_have_text("circle")  # The answer that the model believes least.
    page.keyboard.press("Enter")
    counts(page, waiting=2, confirmed=3)
    page.keyboard.press("z")
    counts(page, waiting=3, confirmed=2)
    _, second, third = server.http.get("/v1/gestures").json()["gestures"]
    first_points = sum(map(len, played[0]["strokes"]))
    page.locator("#trim-1").fill(str(first_points - 2))
    # With no waiting between the keys: each must still reach its own gesture.
    for key in ["1", "g", "Enter", "z", "z", "Enter", "n"]:
        page.keyboard.press(key)
    expect(page.locator(".empty")).to_be_visible()
    counts(page, waiting=0, confirmed=4, marked=1)

    page.click("#show-confirmed")
    expect(page.locator(".strip button")).to_have_count(4)
    page.locator(".strip button").last.click()
    expect(page.locator(".facts")).to_contain_text(HOSTILE)
    page.keyboard.press("l")
    page.keyboard.type("galka\n")
    expect(page.locator("#proposed")).to_have_text("galka")
    page.keyboard.press("Delete")
    counts(page, confirmed=3)
    page.keyboard.press("Control+z")
    counts(page, confirmed=4)

    found = {row["label"]: row for row in export(server)}
    assert len(export(server)) == 4
    assert found.keys() == {"galka", asked[1], "ladon/star", second["suggested"]}
    assert to_the_nearest_ten(found["galka"]["strokes"]) == vee
    assert to_the_nearest_ten(found[asked[1]]["strokes"]) == cross
    assert (found["galka"]["writer"], found["galka"]["source"]) == (HOSTILE, "pointer")
    assert [change["label"] for change in found["galka"]["history"][1:]] == [asked[0], "galka"]
    star = found["ladon/star"]
    assert (star["untrimmed"], star["trim"]) == (played[0]["strokes"], [0, first_points - 2])
    assert [change["label"] for change in star["history"]] == [None, "ladon/circle", None, "ladon/star"]
    assert found[second["suggested"]]["strokes"] == second["strokes"]
    marked = [(row["id"], row["mark"]) for row in export(server, all=True) if "mark" in row]
    assert marked == [(third["id"], "not_a_drawing")]


def test_a_new_symbol_is_recorded_by_camera_with_its_landmarks_in_russian(server, open_page):
    page = open_page(f"{server.url}/label", locale="ru-RU")
    page.get_by_label("Кто рисует").fill("Аня")
    page.get_by_role("button", name="Новый символ").click()
    draw(page, [(50, 10), (90, 90), (10, 90), (50, 10)])
    page.get_by_label("Название").fill("шалаш")
    page.keyboard.press("Enter")
    expect(page.locator("#prompt")).to_have_text("наша/шалаш")

    camera.refuse(page)
    page.get_by_role("button", name="Камера").click()
    expect(page.locator("#camera-status")).to_contain_text("не разрешили")
    camera.refuse(page, None)
    page.get_by_role("button", name="Ещё раз").click()
    with open_frames(CLIPS[0]) as frames:
        clip = list(frames)
    camera.show(
        page, clip + [Frame(clip[-1].image, clip[-1].t + step / 10) for step in range(1, 8)]
    )  # it goes on filming
    expect(page.locator("#saved")).to_have_text("Сохранено: 1")
    [row] = export(server)
    assert (row["label"], row["writer"], row["source"]) == ("наша/шалаш", "Аня", "camera")
    assert len(row["landmarks"]) > 10


def test_an_import_goes_on_past_a_bad_file_and_a_video_is_replayed_over_its_clip(server, open_page, tmp_path):
    folder = tmp_path / "вечер"
    folder.mkdir()
    (folder / "1 broken.mp4").write_text("not a video")
    (folder / "2 link.mp4").write_bytes(CLIPS[2].read_bytes())
    (folder / "3 points.csv").write_text("label;x;y\nline;0,5;0\nline;9;9\n")
    page = open_page(f"{server.url}/label#data")
    page.get_by_label("Who drew").fill("Вера")
    page.get_by_label("Keep each drawing's piece of video").check()
    page.set_input_files("#chooseFolder", folder)
    page.get_by_role("button", name="Keep the file's labels").click()
    expect(page.locator(".imports li")).to_contain_text(["not a video", "added: 1", "added: 1"])

    page.get_by_role("link", name="Review").click()
    expect(page.locator(".film .track").first).to_be_attached()
    page.wait_for_function("() => document.querySelector('.film video').videoWidth > 0")

    page.get_by_role("link", name="Data").click()
    page.locator("#by-writer").get_by_role("button", name="Delete").click()
    page.get_by_role("button", name="Delete for good").click()
    expect(page.locator("#by-writer")).to_contain_text("Nothing yet")
    assert export(server, all=True) == []


def test_the_button_trains_and_the_model_is_switched_and_rolled_back(server, open_page):
    pytest.importorskip("torch", reason="the train extra is not installed")
    for shape in SHAPES:
        for writer in "AB":
            server.http.post(
                "/v1/gestures", json={"label": shape, "writer": writer, "strokes": strokes_of(shape, writer)}
            )
    page = open_page(f"{server.url}/label#train")
    page.route("**/v1/training", lambda route: route.continue_(post_data='{"steps": 1}'))
    page.click("#train")
    expect(page.locator("#report h2")).to_have_text(re.compile("^tuned-1 proved no better"))
    expect(page.locator("#report")).to_contain_text("split by sitting")
    page.wait_for_function("() => document.querySelector('.confusion').naturalWidth > 0")

    page.locator("[data-version=tuned-1]").get_by_role("button", name="Use").click()
    expect(page.locator("[data-version=tuned-1]")).to_contain_text("Active")
    assert server.http.get("/v1/models").json()["serving"] == "tuned-1"
    page.click("#rollback")
    expect(page.locator("[data-version=shipped]")).to_contain_text("Active")
