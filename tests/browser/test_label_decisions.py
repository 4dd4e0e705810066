"""On the labelling page, nothing that a person did is overturned or doubled behind their back."""

import pytest
from playwright.sync_api import expect

from tests.browser import camera
from tests.browser.labelling import draw, export
from tests.browser.test_sitting import footage
from tests.gestures import entry, rows, strokes_of
from tests.sittings import begin, film


@pytest.fixture
def server(start_server):
    return start_server()


def test_a_drawing_unlike_its_prompt_waits_and_a_known_writer_is_offered(server, open_page, workspace):
    workspace.gestures.add(entry("plus", "Anna"))
    page = open_page(f"{server.url}/label")
    page.fill("#writer", "anna")
    page.get_by_role("button", name="Use “Anna”, as before").click()
    for number, shape in enumerate(["plus", "spiral"], start=1):
        page.click(".tile[data-key='ladon/plus']")
        draw(page, *([(10 + 0.8 * x, 10 + 0.8 * y) for x, y in stroke] for stroke in strokes_of(shape)))
        page.keyboard.press("Enter")
        expect(page.locator("#saved")).to_have_text(f"Saved: {number}")
    found = [(row["writer"], row["label"], row["labelled_by"]) for row in export(server, all=True)[1:]]
    assert found == [("Anna", "ladon/plus", "prompt"), ("Anna", None, "prompt")]
    page.click("#waiting")
    expect(page.locator(".proposal")).to_contain_text("What was asked for")
    page.click("#show-confirmed")
    expect(page.locator(".proposal")).to_contain_text("Drawn to a prompt")


def test_an_export_is_chosen_corrected_and_applied_only_when_told(server, open_page, workspace, tmp_path):
    workspace.gestures.add_new([entry("star"), entry("plus"), entry("star", "Вера")])
    film(workspace, begin(workspace), 1)
    page = open_page(f"{server.url}/label#data", locale="ru-RU")
    page.select_option("select[name=label]", "ladon/star")
    page.select_option("select[name=writer]", "Аня")
    with page.expect_download() as download:
        page.get_by_role("button", name="JSON Lines").click()
    text = download.value.path().read_text("utf-8")
    assert [(row["label"], row["writer"]) for row in rows(text)] == [("ladon/star", "Аня")]

    (tmp_path / "a.jsonl").write_text(text.replace("ladon/star", "ladon/spiral", 1), "utf-8")
    page.set_input_files("#chooseFiles", tmp_path / "a.jsonl")
    expect(page.locator(".read-as")).to_have_text("Прочитано как utf-8. Метки: ladon/spiral. Авторы: Аня.")
    expect(page.locator(".corrections li")).to_have_text("Аня: star → spiral")
    assert export(server)[0]["label"] == "ladon/star"
    page.get_by_role("button", name="Внести эти изменения").dblclick()
    expect(page.locator(".corrections")).to_have_text("Жестов с новой меткой: 1")
    assert [change["label"] for change in export(server)[0]["history"]] == ["ladon/star", "ladon/spiral"]

    (tmp_path / "b.csv").write_text("label,writer,x,y\nгалка,вера,0,0\nгалка,вера,1,1\n", "utf-8")
    page.set_input_files("#chooseFiles", tmp_path / "b.csv")
    page.get_by_role("button", name="Те же люди").click()
    expect(page.locator("#by-symbol")).to_contain_text("галка")
    expect(page.locator("#by-writer tbody th")).to_have_text(["Аня", "Вера", "Боря"])

    page.locator("#by-writer tr", has_text="Боря").get_by_role("button").click()
    expect(page.locator("dialog")).to_contain_text("другие рисовали на его ладони. Аня: 1.")
    page.get_by_role("button", name="Удалить навсегда").click()
    expect(page.locator("#by-writer tbody th")).to_have_text(["Аня", "Вера"])


def test_a_pause_while_a_result_is_shown_keeps_the_take(server, open_page, tmp_path):
    plan, [drawing, _] = footage(tmp_path / "collage")
    consent = {"drawer": True, "palm": True, "statement": "We agree."}
    sitting = server.http.post(
        "/v1/sittings", json={"drawer": "A", "palm": "B", "consent": consent, "plan": plan}
    ).json()
    page = open_page(f"{server.url}/label#sitting/{sitting['id']}/film")
    page.get_by_role("button", name="we agree").click()
    page.evaluate("""() => {
      const cue = document.querySelector("#cue");
      const pause = () => cue.dataset.phase === "shown" && document.querySelector("main [aria-pressed]").click();
      new MutationObserver(pause).observe(cue, { attributes: true });
    }""")
    expect(page.locator("#cue h2")).to_have_text("Draw this")
    camera.show(page, drawing)
    expect(page.locator("#cue")).to_have_attribute("data-phase", "paused")
    page.keyboard.press("Space")
    expect(page.locator("#take-count")).to_contain_text("2 of 2")
    [take] = server.http.get(f"/v1/sittings/{sitting['id']}").json()["takes"]
    assert (take["number"], take["version"]) == (1, 0)
