"""The contract's values, as OpenAPI describes them.

Input is checked by the same parsers that the command line uses, so these models describe it and do not judge it.
"""

from typing import Annotated, Any, Literal

from fastapi import Response
from pydantic import BaseModel, Field, PlainValidator, ValidationInfo
from pydantic_core import to_json

from ladon.datasets.strokes import Strokes, parse_strokes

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


def json_reply(value: object, status: int = 200) -> Response:
    """A reply that is already plain JSON. Checking it against its model again would cost more than making it."""
    return Response(to_json(value), status, media_type="application/json")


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

    name: str | None = Field(None, description="Confirmed gestures with this label count as further examples.")
    strokes: StrokesShape | None = None
    image: str | None = Field(None, description="A base64 PNG or JPEG of a dark drawing on a light ground.")


class CardIn(BaseModel):
    symbols: list[SymbolIn] = Field(min_length=5, max_length=5)


def _checked_strokes(value: object, info: ValidationInfo) -> Strokes:
    return parse_strokes(value, info.field_name or "strokes")


StrokesField = Annotated[Strokes, PlainValidator(_checked_strokes, json_schema_input_type=StrokesShape)]
CardField = Annotated[
    object,
    described_as(str | CardIn),
    Field(description="The id of a card in the deck, or five symbols.", examples=["blue-07", EXAMPLE_CARD]),
]


class SymbolOut(BaseModel):
    name: str | None
    strokes: StrokesShape


class CardOut(BaseModel):
    id: str | None = Field(examples=["blue-07"])
    level: str | None = Field(examples=["blue"])
    symbols: list[SymbolOut] = Field(min_length=5, max_length=5)


class RecognitionOut(BaseModel):
    symbol: SymbolNumber | None = Field(description="The best match. Null only when nothing was drawn.", examples=[3])
    probabilities: list[float] = Field(min_length=5, max_length=5, examples=[[0.01, 0.02, 0.95, 0.01, 0.01]])
    sure: bool = Field(description="The referee would act on it without asking.")
    strokes: StrokesShape
    fouls: list[Literal["code", "restart"]] = Field(description="Suspicions, for the table to judge.", examples=[[]])
    model: str = Field(description="The version of the model that answered.")
    reason: str | None = Field(description="A code for why it is null or not sure.", examples=[None])
    start: float | None = Field(None, description="From video: when the drawing began, in seconds.")
    end: float | None = None
