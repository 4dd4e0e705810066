import json
import tomllib

import numpy as np
import pypdfium2
import pytest
from typer.testing import CliRunner

from ladon.cli import build_app
from ladon.datasets.fitting import fitted
from ladon.datasets.library import CardLibrary
from ladon.models.matcher import Matcher
from ladon.referee.card_bench.photos import photograph
from ladon.referee.card_bench.run import outcome
from ladon.referee.decks import cards_toml, grade_our_deck
from tests.symbols import encoded, picture_of, strokes_of

NO_BRACKETS = str.maketrans("", "", "[]")


@pytest.fixture
def deck(data_dir):
    return lambda *words: CliRunner().invoke(build_app(), ["deck", *map(str, words)], env={"LADON_DATA": str(data_dir)})


@pytest.fixture
def folder(tmp_path):
    """Eight drawings, among what else a real folder holds."""
    folder = tmp_path / "Мои знаки"
    folder.mkdir()
    for name in ("star", "wave", "plus", "spiral"):
        lines = "".join(f'<polyline points="{str(stroke).translate(NO_BRACKETS)}"/>' for stroke in strokes_of(name))
        (folder / f"{name}.svg").write_text(f'<svg fill="none" stroke="black">{lines}</svg>')
    for name in ("key", "house", "equals", "tick"):
        (folder / f"{name}.PNG").write_bytes(encoded(picture_of(strokes_of(name))))
    (folder / "._star.svg").write_bytes(b"\0\5\26\7")
    (folder / "Thumbs.db").write_bytes(b"\xd0\xcf")
    return folder


def hands(data_dir, level):
    return [{symbol.name for symbol in card.symbols} for card in CardLibrary(data_dir).cards(level)]


def test_a_card_cut_from_the_pdf_and_photographed_is_read_back(deck, tmp_path):
    assert deck("print", "--level", "purple", "--out", tmp_path / "карты.pdf").exit_code == 0
    with pypdfium2.PdfDocument(tmp_path / "карты.pdf") as pdf:
        assert len(pdf) == 4
        sheet = np.asarray(pdf[1].render(scale=10 * 25.4 / 72).to_pil().convert("RGB"))[..., ::-1]
    assert sheet.shape[:2] == pytest.approx((2970, 2100), abs=1)
    middle_card = np.ascontiguousarray(sheet[1045:1925, 735:1365])
    symbols = [symbol.strokes for symbol in CardLibrary().get("purple-14").symbols]
    assert outcome(photograph(middle_card, np.random.default_rng(1)), symbols) == "read"


def test_a_folder_becomes_a_level_that_can_be_listed_printed_and_removed(deck, folder, data_dir, tmp_path):
    assert deck("add", folder).exit_code == 0
    dealt = hands(data_dir, "Мои знаки")
    assert len(set(map(frozenset, dealt))) == 10
    assert len(set.union(*dealt)) == 8 and "Мои знаки/star" in set.union(*dealt)
    assert json.loads(deck("list", "--json").stdout)[-1] == {"level": "Мои знаки", "cards": 10}

    deck("print", "--level", "Мои знаки", "--paper", "letter", "-o", tmp_path / "own.pdf")
    with pypdfium2.PdfDocument(tmp_path / "own.pdf") as pdf:
        assert [page.get_size() for page in pdf] == [pytest.approx((612, 792))] * 2

    assert "--replace" in deck("add", folder).stderr
    assert deck("remove", "Мои знаки").exit_code == 0
    assert len(CardLibrary(data_dir).levels()) == 4


def test_symbols_that_differ_by_a_turn_alone_never_share_a_card(deck, folder, data_dir):
    (folder / "upturned.png").write_bytes(encoded(picture_of(fitted(strokes_of("key"), turn=180))))
    result = deck("add", folder, "--name", "own")
    assert "own/key and own/upturned are too alike" in result.stderr
    assert not any({"own/key", "own/upturned"} <= hand for hand in hands(data_dir, "own"))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda folder: (folder / "torn.svg").write_text("<svg"), "torn.svg: not an SVG"),
        (lambda folder: (folder / "notes.png").write_text("hello"), "notes.png: not a PNG"),
        (lambda folder: (folder / "star.png").write_text(""), "would both be the symbol"),
        (lambda folder: [file.unlink() for file in folder.glob("*.PNG")], "at least five"),
        (lambda folder: folder.rename(folder.with_name("moved")), "no such folder"),
    ],
)
def test_a_bad_folder_adds_nothing_and_names_the_cause(deck, folder, data_dir, spoil, cause):
    spoil(folder)
    result = deck("add", folder)
    assert result.exit_code == 2 and cause in result.stderr
    assert CardLibrary(data_dir).decks() == []


def test_higher_levels_are_more_alike_and_the_matcher_still_tells_them_apart(deck):
    levels = json.loads(deck("grade", "--json").stdout)
    assert [level["level"] for level in levels] == ["blue", "green", "red", "purple"]
    assert min(np.diff([level["similarity"] for level in levels])) > 0.02
    assert min(level["right"] for level in levels) > 0.95


def test_dealing_our_deck_anew_fills_every_level_from_two_hundred_symbols():
    levels = tomllib.loads(cards_toml(grade_our_deck(Matcher.load()), "any"))
    assert {level: len(cards) for level, cards in levels.items()} == {"blue": 36, "green": 36, "red": 36, "purple": 36}
    assert len({name for cards in levels.values() for names in cards.values() for name in names}) >= 200


def test_the_benchmark_reports_each_kind_of_card():
    result = CliRunner().invoke(build_app(), ["bench", "cards", "--photos", "1", "--json"])
    assert [row["read"] + row["refused"] + row["misread"] for row in json.loads(result.stdout)] == [1, 1, 1]
