import cv2
import numpy as np
import pypdfium2
import pytest

from ladon.bench.card_photos.designs import CELL, LAYOUTS, NUMBERS, Design, printed
from ladon.bench.card_photos.photo_accuracy import measure, outcome
from ladon.bench.card_photos.photos import photograph
from ladon.datasets.cards.card import Card, Symbol, parse_card
from ladon.datasets.cards.deck import our_cards
from ladon.datasets.cards.printing import card_picture, cards_pdf
from ladon.datasets.errors import BadInput
from ladon.datasets.tracing.grid import fitted
from ladon.vision.card_photo.known_cards import identified
from ladon.vision.card_photo.reader import read_card
from tests.symbols import card_json, strokes_of

# Four of the five have several parts, and two have dots that are no pips.
SYMBOLS = [strokes_of(name) for name in ("smile", "flag", "equals", "percent", "question")]
SHUFFLED = (3, 0, 4, 2, 1)
ROW_MIDDLES = [(round((0.72 + place) * CELL), round(0.72 * CELL)) for place in range(5)]


def photo_of(card, most_turn=15):
    return photograph(card, np.random.default_rng(3), most_turn)


def test_our_printed_cards_are_read_back_with_their_ids():
    """At 98%, fewer than six of eight happens with one seed in 2,400."""
    tally = measure("our printed cards", photos=8, seed=1)
    assert min(tally["read"], tally["named"]) >= 6 and tally["misnamed"] == 0


def test_a_card_is_given_an_id_only_if_all_five_are_its_own_and_in_order():
    card = our_cards()["red-03"]
    read = [Symbol(None, fitted(symbol.strokes, turn=3)) for symbol in card.symbols]
    assert identified(Card(tuple(read)), our_cards().values()) == Card(card.symbols, "red-03")
    for other in (read[::-1], [*read[:4], Symbol(None, strokes_of("smile"))]):
        assert identified(Card(tuple(other)), our_cards().values()) == Card(tuple(other))


@pytest.mark.parametrize("photographed", [False, True])
def test_a_sheet_of_nine_cards_is_not_read_as_one(photographed):
    with pypdfium2.PdfDocument(cards_pdf(list(our_cards().values())[:9])) as pdf:
        sheet = np.ascontiguousarray(np.asarray(pdf[0].render(scale=2).to_pil().convert("RGB"))[..., ::-1])
    with pytest.raises(BadInput) as refusal:
        read_card(photo_of(sheet) if photographed else sheet)
    assert refusal.value.code == "photo_many_cards"


@pytest.mark.parametrize("middle", ["signal", "ripples", "three-bars"])
def test_low_parts_between_two_number_discs_are_not_taken_for_a_caption(middle):
    card = parse_card(card_json("lollipop", "big-arrow", middle, "compass", "trapezium"))
    picture = np.ascontiguousarray(card_picture(card, pixels_per_mm=12))
    assert outcome(photo_of(picture), [symbol.strokes for symbol in card.symbols]) == "read"


@pytest.mark.parametrize("layout", [name for name, places in LAYOUTS.items() if len(places) == 5])
def test_unnumbered_symbols_come_in_reading_order(layout):
    assert outcome(photo_of(printed(SYMBOLS, Design(layout))), SYMBOLS) == "read"


@pytest.mark.parametrize("numbers", NUMBERS[1:])
def test_numbers_give_the_order_and_are_no_part_of_a_symbol(numbers):
    design = Design("dice", numbers, number_place=(-0.37, -0.37), places=SHUFFLED, framed=True, title="Palm game")
    assert outcome(photo_of(printed(SYMBOLS, design)), SYMBOLS) == "read"


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_digits_show_which_way_is_up(turns):
    card = printed(SYMBOLS, Design("ring", "digits", typeface="DejaVuSerif"))
    assert outcome(photo_of(np.ascontiguousarray(np.rot90(card, turns))), SYMBOLS) == "read"


@pytest.mark.parametrize(("paper", "ink"), [("#283c8c", "white"), ("#f2c94c", "#7a1f1f")])
def test_a_card_may_be_coloured(paper, ink):
    assert outcome(photo_of(printed(SYMBOLS, Design("two rows", paper=paper, ink=ink))), SYMBOLS) == "read"


def test_a_scan_needs_no_edge_of_the_card():
    assert outcome(printed(SYMBOLS, Design("row", "digits", places=SHUFFLED)), SYMBOLS) == "read"


def boxes(card, x, y):
    cv2.rectangle(card, (x - 105, y - 105), (x + 105, y + 105), (0, 0, 0), 4)


def rules(card, x, y):
    cv2.line(card, (x + 130, y - 130), (x + 130, y + 130), (0, 0, 0), 3)


def tiles(card, x, y):
    tile = card[y - 105 : y + 105, x - 105 : x + 105]
    np.minimum(tile, np.array((90, 200, 250), np.uint8), out=tile)


def letters(card, x, y):
    cv2.putText(card, "ABCDE"[x // CELL], (x - 14, y + 130), cv2.FONT_HERSHEY_SIMPLEX, 1.3, (0, 0, 0), 3)


def names(card, x, y):
    cv2.putText(card, "shape", (x - 50, y + 125), cv2.FONT_HERSHEY_SIMPLEX, 1.1, (0, 0, 0), 2)


@pytest.mark.parametrize("decorate", [boxes, rules, tiles, letters, names])
def test_what_is_printed_round_the_symbols_is_left_out(decorate):
    card = printed(SYMBOLS, Design("row"))
    for x, y in ROW_MIDDLES:
        decorate(card, x, y)
    assert outcome(photo_of(card), SYMBOLS) == "read"


def test_filled_symbols_are_read_as_their_outlines():
    symbols = [strokes_of(name) for name in ("heart", "square", "triangle", "circle", "house")]
    card = printed(symbols, Design("row", "digits", pen=2, places=SHUFFLED))
    for middle in ROW_MIDDLES:
        cv2.floodFill(card, None, middle, (0, 0, 0))
    assert outcome(photo_of(card), symbols) == "read"


@pytest.mark.parametrize("numbers", ["none", "digits"])
@pytest.mark.parametrize("count", [4, 6])
def test_a_card_of_four_or_six_is_refused(count, numbers):
    card = printed([*SYMBOLS, strokes_of("star")][:count], Design("six in a grid", numbers))
    with pytest.raises(BadInput, match=rf"five symbols.*seems to show ({count}|more)"):
        read_card(photo_of(card))


@pytest.mark.parametrize("shape", [(1, 1), (2, 3), (3, 900), (480, 640)])
@pytest.mark.parametrize("spread", [1, 256], ids=["black", "noise"])
def test_a_picture_of_no_card_is_refused(shape, spread):
    with pytest.raises(BadInput, match="could not find five symbols"):
        read_card(np.random.default_rng(0).integers(0, spread, (*shape, 3), np.uint8))


def test_the_benchmark_counts_a_wrong_order_a_turn_and_a_lost_dot_as_misread():
    scan = printed(SYMBOLS, Design("row"))
    assert outcome(scan, SYMBOLS[::-1]) == "misread"
    assert outcome(scan, [fitted(SYMBOLS[0], turn=90), *SYMBOLS[1:]]) == "misread"
    assert outcome(scan, [SYMBOLS[0][:2], *SYMBOLS[1:]]) == "misread"
