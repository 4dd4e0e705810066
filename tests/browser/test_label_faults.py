"""The labelling page under a clumsy hand, a slow service and a failing network."""

import json

import pytest
from playwright.sync_api import expect

from ladon.referee.workspace import Workspace
from tests.browser.labelling import counts, draw, emptied, export, fail_once, route_once
from tests.gestures import SHAPES, add_model, strokes_of
from tests.servers import Server, wait_until

VEE, DASH = [(10, 10), (50, 90), (90, 10)], [(10, 50), (90, 50)]


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("faults")) as server:
        yield server


@pytest.fixture
def server(running):
    return emptied(running)


def load(server, gestures):
    text = "".join(f"{json.dumps(gesture)}\n" for gesture in gestures)
    assert server.http.post("/v1/gestures/import", files={"file": ("a.jsonl", text)}).status_code == 200


def waiting(*shapes, writer="Аня"):
    return [{"writer": writer, "strokes": strokes_of(shape, writer), "suggested": f"ladon/{shape}"} for shape in shapes]


def tab(page, name):
    page.locator(f".tabs a[href='#{name}']").click()
    expect(page.locator(f".tabs a[href='#{name}']")).to_have_attribute("aria-current", "page")


def choose(page, files):
    chosen = [{"name": name, "mimeType": "text/plain", "buffer": text.encode()} for name, text in files.items()]
    page.set_input_files("#chooseFiles", chosen)


def test_undo_does_not_bring_back_a_writer_who_was_deleted_for_good(server, open_page):
    load(server, waiting("star", "plus"))
    page = open_page(f"{server.url}/label#review", locale="ru-RU")
    counts(page, waiting=2)
    page.keyboard.press("Delete")
    counts(page, waiting=1)
    server.http.delete("/v1/gestures", params={"writer": "Аня"})
    page.keyboard.press("z")
    expect(page.locator(".toast")).to_have_text("Автор Аня удалён навсегда, поэтому это не сохранено.")
    assert export(server, all=True) == []


def test_a_writer_past_the_first_500_can_be_found_and_deleted(start_server, open_page):
    server = start_server()
    load(server, [{"writer": f"w{n}", "strokes": [[[0, 0], [1, k]]]} for n in range(501) for k in range(1 + (n > 0))])
    page = open_page(f"{server.url}/label#data")
    page.get_by_label("Find a writer").fill("W0")
    page.locator("#by-writer").get_by_role("button", name="Delete").click()
    page.get_by_role("button", name="Delete for good").click()
    expect(page.locator("#by-writer")).to_contain_text("Gestures in all: 1000")


def test_review_keeps_a_trim_changes_a_writer_and_undoes_the_right_gesture(server, open_page):
    load(server, waiting("star", "plus", "spiral"))
    page = open_page(f"{server.url}/label#review")
    page.locator("#trim-0").fill("2")
    trimmed = page.get_attribute(".review", "data-id")
    page.locator(".strip button").nth(1).click()
    expect(page.locator("#trim-0")).to_have_value("0")
    page.locator(".strip button").nth(0).click()
    expect(page.locator("#trim-0")).to_have_value("2")
    tab(page, "train")
    tab(page, "review")
    expect(page.locator(".review")).to_have_attribute("data-id", trimmed)
    page.get_by_role("button", name="Accept").dblclick(delay=150)
    counts(page, waiting=2, confirmed=1)

    page.click("#change-writer")
    page.keyboard.type("Vera\n")
    expect(page.locator("#change-writer")).to_have_text("Vera")
    page.locator("main").focus()
    page.keyboard.press("Enter")
    counts(page, waiting=1, confirmed=2)
    assert {row["writer"] for row in export(server)} == {"Аня", "Vera"}

    fail_once(page, "**/undo*")
    page.keyboard.press("z")
    expect(page.locator(".toast")).to_contain_text("does not answer")
    page.keyboard.press("z")
    counts(page, waiting=2, confirmed=1)
    assert [(row["id"], row["trim"][0]) for row in export(server)] == [(trimmed, 2)]


def test_review_says_only_what_is_so(server, open_page):
    load(server, [{"writer": "Аня", "strokes": strokes_of("star", 1)}])
    page = open_page()
    fail_once(page, "**/v1/gestures?show=waiting*")
    page.goto(f"{server.url}/label#review")
    expect(page.locator(".review")).to_contain_text("does not answer")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#proposed")).to_have_text("star")

    load(server, waiting("plus", "spiral", writer="Боря"))
    page.keyboard.press("Enter")
    counts(page, waiting=2, confirmed=1)
    expect(page.locator(".facts")).to_contain_text("Боря")


def test_record_files_each_drawing_under_its_own_symbol_and_drops_none(server, open_page):
    page = open_page(f"{server.url}/label")
    page.fill("#writer", "Аня")
    asked = [tile.get_attribute("data-key") for tile in page.locator(".symbol-grid .tile").all()]
    page.get_by_label("Save by itself").check()
    page.evaluate("addEventListener('pointerup', () => document.querySelector('.prompt button').click(), {once: true})")
    draw(page, VEE)
    expect(page.locator("#saved")).to_have_text("Saved: 1")
    page.get_by_label("Save by itself").uncheck()

    held = []
    route_once(page, "**/v1/gestures", held.append)
    draw(page, VEE, DASH)
    page.keyboard.press("Enter")
    draw(page, DASH)
    wait_until(lambda: page.evaluate("0") or held, "the save has been sent")
    held[0].continue_()
    expect(page.locator("#saved")).to_have_text("Saved: 2")

    tab(page, "review")
    tab(page, "record")
    fail_once(page, "**/v1/gestures")
    page.keyboard.press("Enter")
    expect(page.locator("#unsaved")).to_have_text("Not saved: 1")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#saved")).to_have_text("Saved: 3")
    found = [(row["suggested"], len(row["strokes"])) for row in export(server, all=True)]
    assert found == [*zip(asked, [1, 2, 1], strict=False)]

    tab(page, "data")
    tab(page, "record")
    page.keyboard.press("z")
    expect(page.locator("#saved")).to_have_text("Saved: 2")
    assert len(export(server, all=True)) == 2


def test_a_new_symbol_does_not_overwrite_its_namesake_and_can_be_removed(server, open_page):
    first = server.http.post("/v1/symbols", json={"deck": "ours", "name": "tent", "strokes": [VEE]}).json()
    page = open_page(f"{server.url}/label")
    page.get_by_role("button", name="New symbol").click()
    expect(page.locator("dialog")).to_contain_text("seven symbols")
    draw(page, DASH)
    page.get_by_label("Its name").fill("tent")
    page.keyboard.press("Enter")
    expect(page.locator("dialog [role=alert]")).to_contain_text("There is a symbol ours/tent already")
    assert first in server.http.get("/v1/symbols").json()
    page.get_by_role("button", name="Redraw that one").click()
    expect(page.locator("#prompt")).to_have_text("ours/tent")
    assert first not in server.http.get("/v1/symbols").json()

    tab(page, "data")
    page.locator("#own-symbols").get_by_role("button", name="Remove").click()
    page.get_by_role("button", name="Delete for good").click()
    expect(page.locator("#own-symbols")).to_be_hidden()
    tab(page, "record")
    expect(page.locator("#prompt")).not_to_have_text("ours/tent")
    assert "ours/tent" not in [symbol["name"] for symbol in server.http.get("/v1/symbols").json()]


def test_an_import_asks_once_keeps_its_writer_and_shows_every_result(server, open_page):
    page = open_page(f"{server.url}/label")
    page.fill("#writer", "Аня")
    tab(page, "data")
    page.get_by_label("Who drew").fill("Вера")
    tab(page, "record")
    tab(page, "data")
    tables = {f"{n}.csv": f"id,label,x,y\n1,circle,0,{n}\n2,circle,3,9\n3,circle,9,0\n" for n in range(8)}
    choose(page, tables | {"9.csv": "x,y\n1,?\n"})
    expect(page.locator("dialog td")).to_contain_text(["id", "label", "x", "y", "1", "circle"])
    assert export(server, all=True) == []
    page.locator("dialog [data-choice]").first.click()
    expect(page.locator("dialog")).to_contain_text("circle → ladon/circle")
    page.get_by_role("button", name="Use the known names").click()
    expect(page.locator("#import-summary")).to_have_text("Imported: 8. Refused: 1. To go: 0.")
    expect(page.locator("#import-summary")).to_be_in_viewport()
    assert page.locator(".imports").evaluate("list => list.scrollHeight <= list.clientHeight")
    found = [(row["label"], row["writer"], len(row["strokes"][0])) for row in export(server)]
    assert found == [("ladon/circle", "Вера", 3)] * 8


def test_a_bare_label_that_is_stored_is_offered_as_the_decks(server, open_page):
    load(server, [{"label": "star", "strokes": strokes_of("star")}])
    page = open_page(f"{server.url}/label#data")
    page.get_by_role("button", name="Make it ladon/star").click()
    expect(page.locator(".toast")).to_have_text("Gestures relabelled: 1")
    assert [row["label"] for row in export(server)] == ["ladon/star"]


def test_train_outlasts_a_failed_poll_and_a_double_click_rolls_back_once(server, open_page):
    with Workspace(server.data_dir) as workspace:
        for version in ("tuned-1", "tuned-2"):
            add_model(workspace, version).promote(version)
    load(server, [{"label": shape, "writer": w, "strokes": strokes_of(shape, w)} for shape in SHAPES for w in "AB"])
    job, polls = {"id": "j", "kind": "training", "state": "running", "progress": 0.5, "stage": "learning"}, []

    def poll(route):
        polls.append(route)
        if len(polls) == 1:
            route.abort()
        else:
            route.fulfill(json=job | {"state": "stopped"})

    page = open_page()
    page.route("**/v1/jobs", lambda route: route.fulfill(json=[job]))
    page.route("**/v1/jobs/j", poll)
    page.goto(f"{server.url}/label#train")
    expect(page.locator("#control")).to_contain_text("Stopped")

    page.locator("#rollback").dblclick(delay=150)
    expect(page.locator("[data-version=tuned-1]")).to_contain_text("Active")
    server.http.put("/v1/models/active", json={"version": "tuned-2"})
    page.locator("#rollback").press("Enter")
    expect(page.locator(".toast")).to_contain_text("tuned-2 is serving by now")
    assert server.http.get("/v1/models").json()["rollback_to"] == "tuned-1"
