import json
import tomllib

import numpy as np
import pypdfium2
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from PIL import Image, ImageColor
from typer.testing import CliRunner

from ladon.bench.card_photos.photo_accuracy import outcome
from ladon.bench.card_photos.photos import photograph
from ladon.cli import build_app
from ladon.datasets.cards import fonts
from ladon.datasets.cards.card import Card
from ladon.datasets.cards.deck import our_symbols
from ladon.datasets.cards.library import CardLibrary
from ladon.datasets.cards.preview import CELL, WARNING
from ladon.datasets.cards.printing import card_picture
from ladon.datasets.tracing.grid import fitted, too_hard_to_draw
from ladon.models.matcher.grading import cards_toml, grade_our_deck
from ladon.models.matcher.matching import Matcher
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


def test_the_benchmark_reads_our_cards_and_refuses_those_that_it_should():
    rows = json.loads(CliRunner().invoke(build_app(), ["bench", "cards", "--photos", "2", "--json"]).stdout)
    ours, others, wrong_count, several = rows
    assert min(ours["read"], ours["named"], others["read"], wrong_count["refused"], several["refused"]) >= 1
    assert others["named"] == ours["misnamed"] == others["misnamed"] == 0


def test_a_cards_id_keeps_its_symbols_when_its_deck_grows_and_changes(deck, folder, data_dir):
    deck("add", folder, "--name", "own")
    printed = {card.id: card for card in CardLibrary(data_dir).cards("own")}
    for name in ("circle", "moon"):
        (folder / f"a {name}.png").write_bytes(encoded(picture_of(strokes_of(name))))
    assert "New cards to print: own-11" in deck("add", folder, "--name", "own", "--replace").stdout
    assert CardLibrary(data_dir).cards("own")[:10] == list(printed.values())
    assert len(set.union(*hands(data_dir, "own"))) == 10

    (folder / "key.PNG").write_bytes(encoded(picture_of(strokes_of("heart"))))
    assert "Withdrawn" in deck("add", folder, "--name", "own", "--replace").stderr
    now = {card.id: card for card in CardLibrary(data_dir).cards("own")}
    without_key = {name: card for name, card in printed.items() if all(s.name != "own/key" for s in card.symbols)}
    assert {name: now[name] for name in now.keys() & printed.keys()} == without_key != printed
    assert len(now) >= 10


def test_a_dry_run_shows_a_preview_and_warns_of_what_a_finger_could_not_draw(deck, folder, data_dir, tmp_path):
    comb = [[[x, 0], [x, 100]] for x in range(0, 101, 10)]
    (folder / "comb.png").write_bytes(encoded(picture_of(comb)))
    result = deck("add", folder, "--dry-run", "--preview", tmp_path / "seen.png")
    assert result.stderr.count("Warning") == 1 and "comb.png: it takes 11 strokes" in result.stderr
    assert CardLibrary(data_dir).decks() == []
    with Image.open(tmp_path / "seen.png") as preview:
        is_red = (np.asarray(preview) == ImageColor.getrgb(WARNING)).all(axis=2)
    assert is_red[: CELL[1], : CELL[0]].any() and not is_red[CELL[1] :].any() and not is_red[:, CELL[0] :].any()


def test_none_of_our_own_symbols_is_too_hard_to_draw():
    assert {name: why for name, symbol in our_symbols().items() if (why := too_hard_to_draw(symbol.strokes))} == {}


@pytest.fixture
def system_font(tmp_path, monkeypatch):
    """The system has one font, in which 猫 is a solid square."""
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    for corner in ((0, 1000), (1000, 1000), (1000, 0)):
        pen.lineTo(corner)
    pen.closePath()
    font = FontBuilder(1000)
    font.setupGlyphOrder([".notdef", "cat"])
    font.setupCharacterMap({ord("猫"): "cat"})
    font.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "cat": pen.glyph()})
    font.setupHorizontalMetrics({".notdef": (1000, 0), "cat": (1000, 0)})
    font.setupHorizontalHeader(ascent=1000, descent=0)
    font.setupNameTable({"familyName": "Square", "styleName": "Regular", "psName": "Square"})
    font.setupOS2()
    font.setupPost()
    font.save(tmp_path / "square.ttf")
    monkeypatch.setattr(fonts, "_system_fonts", lambda: [str(tmp_path / "square.ttf")])
    monkeypatch.setattr(fonts, "_font_with", fonts._font_with.__wrapped__)


def test_a_name_in_another_script_prints_in_a_font_of_the_systems_or_is_warned_of(
    deck, data_dir, tmp_path, system_font
):
    symbols = CardLibrary().get("blue-01").symbols
    caption = card_picture(Card(symbols, "猫猫猫"), pixels_per_mm=10)[812:834, 282:348]
    assert (caption.max(axis=2) < 200).mean() > 0.95
    CardLibrary(data_dir).save(Card(symbols), "Дом $猫$ 犬")
    result = deck("print", "--level", "saved", "-o", tmp_path / "own.pdf")
    assert result.exit_code == 0 and "no font here has 犬," in result.stderr
