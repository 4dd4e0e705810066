import base64
import json

import pytest

from ladon.bench.card_photos.photo_accuracy import distance
from ladon.datasets.cards.card import parse_card, read_card_file
from ladon.datasets.errors import BadInput, NotFound
from tests.symbols import card_json, encoded, picture_of, strokes_of

CARD = card_json("star", "house", "wave", "plus", "heart")


def with_third(symbol):
    return {"symbols": [*CARD["symbols"][:2], symbol, *CARD["symbols"][3:]]}


def test_a_card_survives_json():
    card = parse_card({**CARD, "id": "моя-1", "level": "red"})
    assert parse_card(json.loads(json.dumps(card.to_json()))) == card
    assert (card.id, card.symbols[1].name, card.symbols[1].strokes) == ("моя-1", "house", strokes_of("house"))


@pytest.mark.parametrize(
    "spell",
    [
        lambda data: base64.b64encode(data).decode(),
        lambda data: base64.encodebytes(data).decode(),
        lambda data: base64.urlsafe_b64encode(data).decode().rstrip("="),
        lambda data: "data:image/png;base64," + base64.b64encode(data).decode(),
    ],
    ids=["plain", "in lines", "URL-safe", "data URL"],
)
def test_a_symbol_given_as_a_picture_becomes_strokes(spell):
    card = parse_card(with_third({"image": spell(encoded(picture_of(strokes_of("flag"))))}))
    assert distance(card.symbols[2].strokes, strokes_of("flag")) < 5


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ([], "five symbols"),
        ({"symbols": CARD["symbols"][:4]}, "five .* has 4"),
        (with_third("star"), "symbol 3 must be an object"),
        (with_third({"name": "x"}), 'symbol 3 must have either "strokes" or "image"'),
        (with_third({"strokes": [[[0, 0]]], "image": "AAAA"}), "symbol 3 must have either"),
        (with_third({"strokes": [[]]}), "symbol 3 has no points"),
        (with_third({"strokes": [[[0, float("nan")]]]}), "symbol 3.*not a finite number"),
        (with_third({"name": 7, "strokes": [[[0, 0]]]}), "name of symbol 3 must be text"),
        (with_third({"name": "a\0", "strokes": [[[0, 0]]]}), "control character"),
        (with_third({"image": "не base64"}), "image of symbol 3 is not valid base64"),
        (with_third({"image": "aGVsbG8="}), "image of symbol 3: not a PNG or JPEG"),
    ],
)
def test_a_bad_card_names_its_fault(value, cause):
    with pytest.raises(BadInput, match=cause):
        parse_card(value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_card_file_is_read_as_any_editor_saves_it(tmp_path, encoding):
    file = tmp_path / "карта 1.JSON"
    file.write_text(json.dumps(CARD, indent=1), encoding, newline="\r\n")
    assert read_card_file(file) == parse_card(CARD)


@pytest.mark.parametrize("content", [b"", b"{", b"[" * 100_000, b'{"symbols": []}', b'{"\xff\xfe": 1}'], ids=range(5))
def test_an_error_in_a_card_file_names_the_file(tmp_path, content):
    (tmp_path / "card.json").write_bytes(content)
    with pytest.raises(BadInput, match=r"card\.json: "):
        read_card_file(tmp_path / "card.json")


def test_a_missing_card_file_is_not_found(tmp_path):
    with pytest.raises(NotFound, match=r"gone\.json"):
        read_card_file(tmp_path / "gone.json")
