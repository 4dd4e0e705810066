"""The contract's values, as OpenAPI describes them.

Input is checked by the same parsers that the command line uses, so these models describe it and do not judge it.
"""

from typing import Annotated, Any, Literal

from fastapi import Response
from pydantic import BaseModel, Field, PlainValidator, ValidationInfo
from pydantic_core import to_json
from typing_extensions import TypeAliasType

from ladon.datasets.strokes import Strokes, parse_strokes
from ladon.models.recognition import Reason
from ladon.models.vocabulary import FEWEST_SYMBOLS, MOST_SYMBOLS
from ladon.referee.landmark_frames import JOINTS, LARGEST_SIDE, MOST_FRAMES, MOST_HANDS
from ladon.vision.drawing import LONGEST_PAUSE, PAUSE, Surface, Trigger, Trouble

EXAMPLE_STROKES = [[[0, 100], [50, 0], [100, 100], [0, 100]]]
EXAMPLE_CARD = {
    "symbols": [
        {"name": "line", "strokes": [[[0, 50], [100, 50]]]},
        {"name": "square", "strokes": [[[0, 0], [100, 0], [100, 100], [0, 100], [0, 0]]]},
        {"name": "triangle", "strokes": [[[50, 0], [100, 90], [0, 90], [50, 0]]]},
        {"name": "plus", "strokes": [[[50, 0], [50, 100]], [[0, 50], [100, 50]]]},
        {"name": "zigzag", "strokes": [[[0, 70], [25, 30], [50, 70], [75, 30], [100, 70]]]},
    ]
}


def described_as(shape: Any) -> PlainValidator:
    """Show ``shape`` in OpenAPI, and pass the value on as it came."""
    return PlainValidator(lambda value: value, json_schema_input_type=shape)


def json_reply(value: object, status: int = 200, **headers: str) -> Response:
    """A reply that is already plain JSON. Checking it against its model again would cost more than making it."""
    return Response(to_json(value), status, headers, "application/json")


def gives_file(*media_types: str, statuses: tuple[int, ...] = (200,)) -> dict[str, Any]:
    """The arguments that describe a route whose reply is a file."""
    responses: Any = {status: {"content": {kind: {} for kind in media_types}} for status in statuses}
    return {"response_class": Response, "responses": responses}


GIVES_CLIP = gives_file("video/webm", statuses=(200, 206))


Point = Annotated[list[float], Field(min_length=2, max_length=3)]
StrokesShape = Annotated[
    list[list[Point]],
    Field(
        description="One list of points for each touch, in any unit, y down. A point is `[x, y]` or `[x, y, seconds]`.",
        examples=[EXAMPLE_STROKES],
    ),
]
SymbolNumber = Annotated[int, Field(ge=1, le=5)]


class SymbolIn(BaseModel):
    """Give either `strokes` or `image`."""

    name: str | None = Field(None, description="Symbols of a deck, and their copies, gain the examples of this label.")
    strokes: StrokesShape | None = None
    image: str | None = Field(None, description="A base64 PNG or JPEG of a dark drawing on a light ground.")


class ListedSymbolIn(SymbolIn):
    """Symbols of one `name` are examples of one symbol. With a `name` and no drawing, it is the symbol of that name."""

    directed: bool | None = Field(None, description="Whether its direction of travel and its angle count.")
    reject: bool = Field(False, description="It is a drawing to ignore, which gives `no_match`.")


class CardIn(BaseModel):
    symbols: list[SymbolIn] = Field(min_length=5, max_length=5)
    id: str | None = Field(None, description="Only a caption: it need not be the deck's card of that id.")
    level: str | None = None


def _checked_strokes(value: object, info: ValidationInfo) -> Strokes:
    return parse_strokes(value, info.field_name or "strokes")


StrokesField = Annotated[Strokes, PlainValidator(_checked_strokes, json_schema_input_type=StrokesShape)]
CardField = Annotated[
    object,
    described_as(str | CardIn),
    Field(description="The id of a card in the deck, or five symbols.", examples=["blue-07", EXAMPLE_CARD]),
]
SymbolsField = Annotated[
    object,
    described_as(Annotated[list[str | ListedSymbolIn], Field(min_length=FEWEST_SYMBOLS, max_length=MOST_SYMBOLS)]),
    Field(
        description="In place of `card`. Each is a symbol, or the name of a built-in one, a deck's or a label's.",
        examples=[["ladon/circle", "ladon/triangle"]],
    ),
]
DIRECTED = "Whether direction and angle count. Left out, they do for symbols that nothing else tells apart."
MIRROR = "Whether left and right are swapped. Left out in the air, the hand's depth says if the camera faces it."
TRIGGER = "In the air: the pen is down while the index finger points, or while it touches the thumb."
PAUSED = "In the air: the seconds at rest, or with the pen up, that end a drawing."


class Among(BaseModel):
    """What a drawing may be of. Give either `card` or `symbols`."""

    card: CardField = None
    symbols: SymbolsField = None
    directed: bool | None = Field(None, description=DIRECTED)


PictureSize = Annotated[list[Annotated[float, Field(ge=1, le=LARGEST_SIDE)]], Field(min_length=2, max_length=2)]


class Watching(Among):
    surface: Surface = Field("palm", description="With `air` the path is the fingertip's in the picture.")
    mirror: bool | None = Field(None, description=MIRROR)
    trigger: Trigger = Field("point", description=TRIGGER)
    pause: float = Field(PAUSE, ge=0, le=LONGEST_PAUSE, strict=True, description=PAUSED)
    size: Annotated[object, described_as(PictureSize | None)] = Field(
        None, description="The picture's width and height. With it, landmarks are fractions of these, and not pixels."
    )


class NamedPoint(BaseModel):
    """A landmark as MediaPipe's own libraries give it."""

    x: float
    y: float
    z: float | None = None
    visibility: float | None = None
    presence: float | None = None


class HandsSeen(BaseModel):
    t: float = Field(description="When the picture was taken, in seconds.")
    hands: list[Annotated[list[Point | NamedPoint], Field(min_length=JOINTS, max_length=JOINTS)]] = Field(
        [], max_length=MOST_HANDS, description="In any order. Each is MediaPipe's 21 points, `[x, y]` or `[x, y, z]`."
    )
    size: PictureSize | None = Field(None, description="For this frame, in place of the whole track's or stream's.")
    pen: bool | None = Field(None, description="Whether the pen is down, if the app says so itself.")


class SymbolOut(BaseModel):
    name: str | None
    strokes: StrokesShape


class CardOut(BaseModel):
    id: str | None = Field(examples=["blue-07"])
    level: str | None = Field(examples=["blue"])
    symbols: list[SymbolOut] = Field(min_length=5, max_length=5)


Doubt = TypeAliasType("Doubt", Literal[Reason, Trouble, "skipped"])
Foul = TypeAliasType("Foul", Literal["code", "restart"])


class RecognitionOut(BaseModel):
    symbol: Annotated[int, Field(ge=1, le=MOST_SYMBOLS)] | None = Field(
        description="The best match, from 1. Null only when nothing was drawn.", examples=[3]
    )
    name: str | None = Field(None, description="The best symbol's, if it has one.", examples=["triangle"])
    probabilities: list[float] = Field(
        min_length=FEWEST_SYMBOLS,
        max_length=MOST_SYMBOLS,
        description="For each symbol in turn, given that the drawing is one of them.",
        examples=[[0.01, 0.02, 0.95, 0.01, 0.01]],
    )
    sure: bool = Field(description="The referee would act on it without asking.")
    strokes: StrokesShape
    fouls: list[Foul] = Field(description="Suspicions, for the table to judge. Only a card has them.", examples=[[]])
    model: str = Field(description="The version of the model that answered.")
    reason: Doubt | None = Field(description="Why it is null or not sure.", examples=[None])
    start: float | None = Field(None, description="From video or landmarks: when the drawing began, in seconds.")
    end: float | None = None


class VideoRecognitionOut(RecognitionOut):
    drawings: int = Field(description="How many drawings the video held. The longest is the one recognised.")
    all: list[RecognitionOut] = Field(description="Every drawing, in order.")


class StrokesToRecognize(Among, json_schema_extra={"examples": [{"card": EXAMPLE_CARD, "strokes": EXAMPLE_STROKES}]}):
    """Give either `card` or `symbols`."""

    strokes: Annotated[object, described_as(StrokesShape)]


class TrackToRecognize(
    Watching, json_schema_extra={"examples": [{"card": "blue-07", "frames": [{"t": 0.0, "hands": []}]}]}
):
    """Give either `card` or `symbols`."""

    frames: Annotated[object, described_as(Annotated[list[HandsSeen], Field(max_length=MOST_FRAMES)])]


class TrackRecognitionOut(BaseModel):
    drawings: list[RecognitionOut] = Field(description="In order.")
    reason: Doubt | None = Field(None, description="When there are none: what was most often wrong with the view.")


class CountedHandOut(BaseModel):
    fingers: int = Field(ge=0, le=5, examples=[3])
    box: list[int] = Field(min_length=4, max_length=4, description="x0, y0, x1, y1", examples=[[120, 80, 310, 360]])


class CountOut(BaseModel):
    hands: list[CountedHandOut] = Field(description="Largest first.")
