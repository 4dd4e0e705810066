import json
import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ladon.datasets.errors import BadInput
from ladon.datasets.svg import svg_strokes
from ladon.referee.card_bench.run import distance
from tests.symbols import strokes_of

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
    assert distance(svg_strokes(text.encode()), strokes_of(name)) < 5


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "windows-1251"])
def test_an_svg_is_read_in_its_own_encoding(encoding):
    declaration = f'<?xml version="1.0" encoding="{encoding.removesuffix("-sig")}"?>\r\n'
    text = svg(f'<title>Дом</title><path d="{HOUSE}" {PEN}/>', declaration)
    assert distance(svg_strokes(text.encode(encoding)), strokes_of("house")) < 3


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
        svg_strokes(text.encode())


@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.sampled_from(list(DRAWINGS)), st.data())
def test_a_damaged_svg_is_refused_or_gives_finite_strokes(form, data):
    words = re.findall(r"[\d.]+|\w+|.", DRAWINGS[form][1])
    places = [place for place, word in enumerate(words) if word[0].isalnum()]
    damage = st.sampled_from(["", "0", "-1", "1e999", "1e300", "1e-300", "nan", "5%", "2em", "none", "Z", "A", "g"])
    for place, word in data.draw(st.dictionaries(st.sampled_from(places), damage, max_size=3)).items():
        words[place] = word
    with suppress(BadInput):
        strokes = svg_strokes("".join(words).encode())
        assert strokes and json.dumps(strokes, allow_nan=False)
