"""The verdict at the reveal, the drift from palm to palm, and the table's last word."""

import csv
import io
import json

import pytest
from playwright.sync_api import expect

from ladon.bench.verdicts.simulated_rounds import melting
from tests.browser import tables
from tests.service.table.footage import CARD

LONG_NAMES = [f"Александра-Константиновна Длиннова №{n}" for n in range(10)]


def test_the_reveal_shows_the_drift_and_the_table_moves_clears_and_restores_the_break(open_page, server):
    page = open_page()
    backstage = tables.sit_down(page, server)
    ring = backstage.ring()
    names = [tables.NAMES[seat] for seat in ring]
    backstage.reveal([3, 3, 1, 1], [3, 3, 1])
    headline = page.get_by_role("heading", level=1)
    expect(headline).to_have_text(f"The chain broke at {names[2]}")
    likeness = backstage.view()["likeness"]
    assert likeness[2] < min(likeness[1], likeness[3])
    expect(page.locator(".likeness")).to_have_text([f"Likeness {int(share * 100 + 0.5)}%" for share in likeness])

    page.get_by_role("button", name="From palm to palm").click()
    shapes = {}
    for place in ("2", "2.5", "3"):
        page.get_by_role("slider").fill(place)
        shapes[place] = page.locator("dialog .ink").first.get_attribute("d")
    assert len(set(shapes.values())) == 3
    expect(page.locator("dialog .drift small")).to_have_text(names[2])
    page.get_by_role("button", name="Close").click()

    for choice, words in {
        "The chain broke here": f"The chain broke at {names[1]}",
        "The chain did not break": "The chain held",
        "Back to the referee’s verdict": f"The chain broke at {names[2]}",
    }.items():
        page.locator(f'.chain [data-seat="{ring[1]}"] button').click()
        page.get_by_role("button", name=choice).click()
        expect(headline).to_have_text(words)
    expect(page.locator(".chain .broke .name")).to_have_text(names[2])


def test_an_unclear_verdict_is_the_same_in_the_headline_the_scores_and_the_csv(open_page, server):
    page = open_page()
    backstage = tables.sit_down(page, server)
    ring = backstage.ring()
    backstage.reveal([3, 3, 3, 3], [3, 3, 3])
    expect(page.get_by_role("heading", level=1)).to_have_text("It went all the way round!")
    view = backstage.view()

    def show_as(between):
        row = {**view["history"][0], "verdict": "unclear", "between": between and [ring[place] for place in between]}
        unclear = json.dumps({**view, "verdict": "unclear", "between": between, "history": [row]})
        page.route_web_socket("**/live", lambda socket: socket.on_message(lambda _: socket.send(unclear)))
        page.reload()
        page.get_by_role("button", name="Scores").click()
        with page.expect_download() as download:
            page.get_by_role("button", name="Save scores as CSV").click()
        [scored, _] = csv.DictReader(io.StringIO(download.value.path().read_text(encoding="utf-8-sig")))
        expect(page.locator(".scores td").nth(2)).to_have_text(scored["Broke at"])
        expect(page.locator(".chain .broke")).to_have_count(0)
        return page.locator("main h1").text_content(), scored["Broke at"], page.locator(".suspect").count()

    assert show_as(None) == ("Unclear: the referee names nobody", "unclear", 0)
    either = f"{tables.NAMES[ring[1]]} or {tables.NAMES[ring[2]]}"
    assert show_as([1, 2]) == (f"The chain broke at {either}", either, 2)


@pytest.mark.parametrize(
    ("locale", "drifted", "cell", "answers"),
    [
        ("en-GB", "The symbol changed little by little", "little by little", "Right answers: 3 of 4"),
        ("ru-RU", "Символ менялся понемногу", "понемногу", "Верных ответов: 3 из 4"),
    ],
)
def test_a_drift_and_a_round_with_no_camera_name_nobody(open_page, server, locale, drifted, cell, answers):
    page = open_page(locale=locale)
    backstage = tables.sit_down(page, server, [*tables.NAMES, "Dima"])
    first, *others = backstage.ring()
    backstage.begin()
    for strokes in melting(*(CARD["symbols"][index]["strokes"] for index in (2, 4))):
        backstage.move(type="draw", strokes=strokes)
    backstage.move(first, type="decide", again=False)
    for seat, symbol in zip(others, [3, 3, 5, 5], strict=True):
        backstage.move(seat, type="guess", symbol=symbol)
    expect(page.get_by_role("heading", level=1)).to_have_text(drifted)
    expect(page.locator(".chain .drifted")).to_have_count(5)

    backstage.move(type="next")
    backstage.reveal([None] * 5, [1, 3, 3, 3])
    expect(page.get_by_role("heading", level=1)).to_have_text(answers)
    expect(page.locator(".chain :is(.broke, .suspect)")).to_have_count(0)
    backstage.move(type="replace", seat=first, name="Zoya")
    backstage.move(type="end")
    expect(page.locator(".scores tbody tr").first.locator("td")).to_have_text(
        ["1", [*tables.NAMES, "Dima"][first], cell, "2"]
    )
    expect(page.locator(".passers")).to_have_count(0)


def test_with_ten_long_names_the_main_button_stays_in_sight(open_page, server):
    page = open_page()
    backstage = tables.sit_down(page, server, LONG_NAMES)
    first, *others = backstage.ring()
    backstage.begin()
    for phase, go_on in {
        "draw": lambda: backstage.draw(*[3] * 10),
        "decide": lambda: backstage.move(first, type="decide", again=False),
        "guess": lambda: [backstage.move(seat, type="guess", symbol=3) for seat in others],
        "reveal": lambda: None,
    }.items():
        tables.wait_for(page, phase)
        assert tables.in_sight(page.locator("[data-space]")), phase
        assert all(tables.in_sight(row) for row in page.locator(".shown li").all())
        assert tables.fits_its_width(page), phase
        go_on()
