import math

import pytest
from PIL import Image

from ladon.bench.card_photos.photo_accuracy import distance
from ladon.datasets.errors import BadInput, TooLarge
from ladon.datasets.tracing.svg import svg_tracing
from ladon.datasets.tracing.tracer import picture_tracing
from tests.symbols import encoded, strokes_of

NO_BRACKETS = str.maketrans("", "", "[]")
PEN = 'fill="none" stroke="black" stroke-width="4"'
HOUSE = "M10 45 L50 5 L90 45 V95 H10 Z"
RINGS = "M50 0 a50 50 0 1 0 .01 0 Z M50 8 a42 42 0 1 {} {} 0 Z"


def svg(body, before=""):
    return f'{before}<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">{body}</svg>'


DRAWINGS = {
    "a path": ("house", svg(f'<path d="{HOUSE}" {PEN}/>')),
    "a filled path": ("house", svg(f'<path d="{HOUSE}"/>')),
    "currentColor": ("house", svg(f'<path d="{HOUSE}" fill="none" stroke="currentColor"/>')),
    "a style sheet": ("house", svg(f'<style>.a{{fill:none;stroke:#00f}}</style><path class="a" d="{HOUSE}"/>')),
    "a white icon": ("house", svg(f'<path d="{HOUSE}" fill="#fff"/>')),
    "a white ground": ("house", svg(f'<rect width="100%" height="100%" fill="white"/><path d="{HOUSE}" {PEN}/>')),
    "a dark ground": ("house", svg(f'<rect width="100" height="100" fill="navy"/><path d="{HOUSE}" fill="#fff"/>')),
    "an unpainted box": ("house", svg(f'<path d="M0 0h100v100H0z" fill="none"/><path d="{HOUSE}" {PEN}/>')),
    "a hidden layer": ("house", svg(f'<g style="display:none"><circle r="90"/></g><path d="{HOUSE}" {PEN}/>')),
    **{
        unseen: ("house", svg(f'{body}<path d="{HOUSE}" {PEN}/>'))
        for unseen, body in {
            "an unused symbol": f'<symbol id="s"><circle cx="50" cy="50" r="20" {PEN}/></symbol>',
            "an unused mask": '<mask id="m"><rect width="100" height="100"/></mask>',
            "a line off the page": f'<path d="M900 900L950 950" {PEN}/>',
            "a clear layer": f'<g opacity="0.0"><path d="M30 60H70" {PEN}/></g>',
            "a line clipped away": f'<clipPath id="c"><rect width="1" height="1"/></clipPath>'
            f'<path d="M30 60H70" clip-path="url(#c)" {PEN}/>',
            "a line painted over": f'<path d="M40 60H60" {PEN}/><circle cx="50" cy="60" r="20" fill="#fff"/>',
        }.items()
    },
    "a used symbol": (
        "house",
        svg(f'<symbol id="s" viewBox="0 0 200 200"><path d="{HOUSE}" {PEN}/></symbol><use href="#s" x="30"/>'),
    ),
    "small on a large page": ("house", svg(f'<path d="{HOUSE}" {PEN}/>').replace("0 0 100 100", "-900 -900 2100 2970")),
    "an entity": ("house", svg(f'<path d="&d;" {PEN}/>', f'<!DOCTYPE svg [<!ENTITY d "{HOUSE}">]>')),
    "a use and a transform": (
        "plus",
        svg(f'<line id="a" x1="0" y1="50" x2="100" y2="50" {PEN}/><use href="#a" transform="rotate(90 50 50)"/>'),
    ),
    "a scaled circle": ("circle", svg(f'<g transform="scale(.01 -.01)"><circle r="50" {PEN}/></g>')),
    "a line turned to an outline": ("circle", svg(f'<path d="{RINGS.format(1, -0.01)}"/>')),
    "an even-odd hole": ("circle", svg(f'<path fill-rule="evenodd" d="{RINGS.format(0, 0.01)}"/>')),
    "a hole painted white": ("circle", svg('<circle r="50"/><circle r="42" fill="white"/>')),
}


@pytest.mark.parametrize("form", DRAWINGS)
def test_an_svg_gives_the_symbol_that_it_shows(form):
    name, text = DRAWINGS[form]
    assert distance(svg_tracing(text.encode()).strokes, strokes_of(name)) < 5


@pytest.mark.parametrize(
    ("path", "more"),
    [
        ("M12 3 L21 20 L3 20 Z", ""),
        ("M5 3 L12 18 L19 3", ""),
        ("M9 22 L12 8 L15 22", 'stroke-miterlimit="10"'),
        ("M12 4 L14 10 L20 10 L15 13.5 L17 19.5 L12 16 L7 19.5 L9 13.5 L4 10 L10 10 Z", ""),
    ],
)
def test_the_tip_of_a_pointed_corner_is_no_mark_of_its_own(path, more):
    start = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24" fill="none" stroke="black" stroke-width="2">'
    [stroke] = svg_tracing(f'{start}<path d="{path}" {more}/></svg>'.encode()).strokes
    assert len(stroke) == path.count("L") + 1 + path.count("Z")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "windows-1251"])
def test_an_svg_is_read_in_its_own_encoding(encoding):
    declaration = f'<?xml version="1.0" encoding="{encoding.removesuffix("-sig")}"?>\r\n'
    text = svg(f'<title>Дом</title><path d="{HOUSE}" {PEN}/>', declaration)
    assert distance(svg_tracing(text.encode(encoding)).strokes, strokes_of("house")) < 3


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not an SVG"),
        ("<html><p>Not found</p></html>", "not an SVG"),
        (svg(f'<path d="{HOUSE}"/>')[:-9], "not an SVG"),
        (svg("<text>A</text>"), "converted to paths"),
        (svg(f'<path d="M0 0 L5 5 C9" {PEN}/>'), "cannot be read"),
        (svg('<g id="a"><use href="#a"/></g>'), "cannot be read"),
    ],
)
def test_an_svg_that_cannot_be_read_says_why(text, cause):
    with pytest.raises(BadInput, match=cause):
        svg_tracing(text.encode())


FACE = '<circle cx="50" cy="50" r="45" {}/><circle cx="35" cy="40" r="5"/><circle cx="65" cy="40" r="5"/>'
EYES = [[[35, 40]], [[65, 40]]]
RING = [[50 + 45 * math.cos(turn / 10), 50 + 45 * math.sin(turn / 10)] for turn in range(64)]
SLAB = [[10, 30], [45, 30], [45, 10], [55, 10], [55, 30], [90, 30], [90, 55], [70, 45], [50, 55], [30, 45], [10, 55]]
ICONS = {
    "colour inside an outline": (FACE.format('fill="gold" stroke="black" stroke-width="3"'), [RING, *EYES], False),
    "colour with no outline": (FACE.format('fill="gold"'), [RING, *EYES], True),
    "a filled shape of no great depth": (
        f'<polygon points="{str(SLAB).translate(NO_BRACKETS)}"/>',
        [SLAB + SLAB[:1]],
        False,
    ),
    "a shape that fills its page": ('<rect width="100" height="100"/>', strokes_of("square"), False),
}


@pytest.mark.parametrize("form", ICONS)
def test_an_icon_gives_what_a_person_would_draw_as_an_svg_and_as_a_png(form):
    body, strokes, is_doubted = ICONS[form]
    tracing = svg_tracing(svg(body).encode())
    for found in (tracing, picture_tracing(encoded(tracing.picture))):
        assert distance(found.strokes, strokes) < 5 and len(found.strokes) == len(strokes)
        assert bool(found.warnings) == is_doubted


@pytest.mark.parametrize(
    ("body", "warning"),
    [
        ("<text>A</text>", "text must be converted"),
        ('<marker id="m"><path d="M0 0L5 2L0 4z"/></marker><path d="M0 0H9" marker-end="url(#m)"/>', "arrowheads"),
    ],
)
def test_what_may_be_lost_is_warned_of(body, warning):
    [said] = svg_tracing(svg(f'<path d="{HOUSE}" {PEN}/>{body}').encode()).warnings
    assert warning in said


def test_an_svg_that_would_swell_is_refused_before_it_is_expanded():
    levels = "".join(f'<g id="a{n + 1}">' + f'<use href="#a{n}"/>' * 10 + "</g>" for n in range(9))
    with pytest.raises(TooLarge, match="20,000 shapes"):
        svg_tracing(svg(f'<defs><path id="a0" d="M0 0L9 9" {PEN}/>{levels}</defs><use href="#a9"/>').encode())


def test_an_svg_shows_no_other_file(tmp_path):
    Image.new("L", (9, 9)).save(tmp_path / "black.png")
    body = f'<image href="{tmp_path / "black.png"}" width="50" height="50"/><path d="{HOUSE}" {PEN}/>'
    tracing = svg_tracing(svg(body).encode())
    assert tracing.picture.getpixel((5, 5))[3] == 0 and "embedded pictures" in tracing.warnings[0]
