"""The reasons for a doubtful recognition, and what to do about each, in plain words."""

ADVICE = {
    "no_hands": "no hands were seen: hold an open palm in the middle of the picture",
    "no_palm": "no open palm was seen: hold it flat, with the fingers straight",
    "too_dark": "it is too dark: turn on a lamp, and keep windows behind the camera",
    "too_far": "the hands are too far away: bring them closer to the camera",
    "too_close": "the hands are too close: move them back until the whole palm is in view",
    "too_slanted": "the palm is seen too much from the side: turn it to the camera, or tilt the camera down",
    "off_edge": "the palm is at the edge of the picture: move it to the middle",
    "too_slow": "too few pictures a second get through: close other programs, or give the camera more light",
    "muted": "the camera sends only black: open its shutter, or switch it on again",
    "frozen": "the camera sends the same picture again and again: unplug it, and plug it in again",
    "no_drawing": "no finger drew anything",
    "too_small": "the drawing is too small to read",
    "no_match": "the drawing is like none of the symbols",
    "mirror": "nothing shows from which side the camera looks, so set mirror: true if it faces you, and false if not",
    "slow_swipe": "the hand moved too slowly for a swipe",
    "ambiguous": "the drawing is like more than one symbol",
}


def advice(reason: str | None) -> str:
    return ADVICE.get(reason or "", (reason or "").replace("_", " "))
