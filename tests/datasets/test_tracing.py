import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from PIL import Image, ImageDraw

from ladon.bench.card_photos.photo_accuracy import distance
from ladon.datasets.cards.deck import our_symbols
from ladon.datasets.errors import BadInput, TooLarge, UnreadableFormat
from ladon.datasets.strokes import parse_strokes
from ladon.datasets.tracing.tracer import trace_picture
from tests.symbols import encoded, picture_of, strokes_of

KEY = strokes_of("key")


def shadowed():
    shades = np.asarray(picture_of(KEY, mode="L"), float) * np.linspace(0.45, 1, 200)
    noisy = shades + np.random.default_rng(0).normal(0, 4, shades.shape)
    return encoded(Image.fromarray(noisy.clip(0, 255).astype(np.uint8)), "JPEG", quality=60)


def turned_by_exif():
    exif = Image.Exif()
    exif[0x0112] = 6
    return encoded(picture_of(KEY).rotate(90), "JPEG", exif=exif)


def dusty():
    picture = picture_of(KEY, pen=8)
    picture.putpixel((3, 3), (0, 0, 0))
    return encoded(picture)


def cropped_tight():
    picture = picture_of(KEY)
    return encoded(picture.crop(picture.point(lambda shade: 255 - shade).getbbox()))


AS_PEOPLE_SAVE_THEM = {
    "a hairline in a large picture": lambda: encoded(picture_of(KEY, side=2000, pen=1, mode="L")),
    "a thumbnail": lambda: encoded(picture_of(KEY, pen=6).resize((32, 32), Image.Resampling.LANCZOS)),
    "thick print": lambda: encoded(picture_of(KEY, pen=18)),
    "a poor JPEG": lambda: encoded(picture_of(KEY), "JPEG", quality=15),
    "a CMYK JPEG": lambda: encoded(picture_of(KEY).convert("CMYK"), "JPEG"),
    "black on transparent": lambda: encoded(picture_of(KEY, mode="RGBA", ground=(0, 0, 0, 0))),
    "white on transparent": lambda: encoded(picture_of(KEY, mode="RGBA", ink="white", ground=(0, 0, 0, 0))),
    "a palette with a transparent black": lambda: encoded(
        picture_of(KEY, ink="navy", ground="black").quantize(2), transparency=1
    ),
    "one bit": lambda: encoded(picture_of(KEY, mode="1")),
    "sixteen bits": lambda: encoded(Image.fromarray(np.asarray(picture_of(KEY, mode="L"), np.uint16) * 200 + 9000)),
    "yellow ink": lambda: encoded(picture_of(KEY, ink="yellow")),
    "black on yellow": lambda: encoded(picture_of(KEY, ground="yellow")),
    "faint pencil on cream": lambda: encoded(picture_of(KEY, ink="#b8b0a0", ground="#f6ecd0")),
    "chalk on a board": lambda: encoded(picture_of(KEY, ink="white", ground="#203028")),
    "under a shadow": shadowed,
    "turned by EXIF": turned_by_exif,
    "with a speck of dust": dusty,
    "cropped to the ink": cropped_tight,
}


@pytest.mark.parametrize("form", AS_PEOPLE_SAVE_THEM)
def test_a_picture_gives_the_same_symbol_however_it_was_saved(form):
    assert distance(trace_picture(AS_PEOPLE_SAVE_THEM[form]()), KEY) < 6


def test_every_symbol_of_the_deck_survives_being_a_picture():
    misses = {
        name: gap
        for name, symbol in our_symbols().items()
        if (gap := distance(trace_picture(encoded(picture_of(symbol.strokes, mode="L"))), symbol.strokes)) > 9
    }
    assert misses == {}


@pytest.mark.parametrize("name", ["circle", "square", "heart", "triangle", "sparkle", "big-arrow", "moon"])
def test_a_filled_shape_is_traced_round_its_edge(name):
    assert distance(trace_picture(encoded(picture_of(strokes_of(name), pen=1, filled=True))), strokes_of(name)) < 8


def test_a_filled_head_keeps_its_stem_as_one_line():
    picture = picture_of(strokes_of("lollipop"))
    ImageDraw.floodfill(picture, (100, 60), (0, 0, 0))
    assert distance(trace_picture(encoded(picture)), strokes_of("lollipop")) < 5


@pytest.mark.parametrize(("name", "count"), [("plus", 2), ("hash", 4), ("spiral", 1), ("infinity", 1), ("square", 1)])
def test_lines_are_followed_through_their_crossings(name, count):
    assert len(trace_picture(encoded(picture_of(strokes_of(name))))) == count


def test_dots_are_strokes_of_one_point():
    assert [len(stroke) == 1 for stroke in trace_picture(encoded(picture_of(strokes_of("divide"))))] == [
        False,
        True,
        True,
    ]
    assert trace_picture(encoded(picture_of([[[50, 50]]]))) == [[[50, 50]]]


@pytest.mark.parametrize(
    ("data", "error", "cause"),
    [
        (encoded(Image.new("L", (50, 50), "white")), BadInput, "blank"),
        (encoded(Image.new("RGBA", (50, 50))), BadInput, "blank"),
        (encoded(picture_of(KEY))[:300], BadInput, "cut short"),
        (b"hello", UnreadableFormat, "PNG or JPEG"),
        (encoded(Image.new("1", (6000, 6000))), TooLarge, "25,000,000 pixels"),
    ],
    ids=["white", "transparent", "cut short", "text", "huge"],
)
def test_a_picture_that_cannot_be_traced_says_why(data, error, cause):
    with pytest.raises(error, match=cause):
        trace_picture(data)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(arrays(np.uint8, array_shapes(min_dims=2, max_dims=2, max_side=14), elements=st.sampled_from([0, 90, 255])))
def test_any_picture_gives_strokes_or_is_called_blank(shades):
    try:
        strokes = trace_picture(encoded(Image.fromarray(shades)))
    except BadInput as error:
        assert "blank" in str(error)
    else:
        assert strokes and parse_strokes(strokes) == strokes
