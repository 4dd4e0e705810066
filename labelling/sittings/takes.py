"""A sitting and its takes, as their files hold them. A stranger's archive is checked against the same models."""

import json
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import AfterValidator, BaseModel, Field, ValidationError, model_validator

from ladon.datasets.cards.card import SYMBOLS_ON_A_CARD, Card, Symbol
from ladon.datasets.errors import BadInput
from ladon.datasets.gestures.formats.records import parse_gesture, require_name

MOST_TAKES = 99
MOST_FRAMES = 900
LARGEST_SIDE = 1920
ID_PATTERN = r"[0-9]{8}-[0-9]{4}-[0-9a-f]{6}"
_MOST_POINTS = 4 * MOST_FRAMES

Variety = Literal["usual", "other_hand", "further", "dimmer", "empty_palm", "hovering", "talking"]
NO_DRAWING: tuple[Variety, ...] = ("empty_palm", "hovering", "talking")

Name = Annotated[str, AfterValidator(lambda name: require_name(name, "a name"))]
Number = Annotated[float, Field(ge=-1e6, le=1e6)]
Moment = Annotated[float, Field(ge=0, le=1e10, description="Unix seconds.")]
Side = Annotated[int, Field(ge=2, le=LARGEST_SIDE)]
Offset = Annotated[int, Field(ge=0, le=LARGEST_SIDE)]
FrameNumber = Annotated[int, Field(ge=0, lt=MOST_FRAMES)]
Answer = Annotated[int, Field(ge=1, le=SYMBOLS_ON_A_CARD)]
Pixel = tuple[Number, Number]
Joints = Annotated[list[Pixel], Field(min_length=21, max_length=21)]
Point = Annotated[list[Number], Field(min_length=2, max_length=3)]
Line = Annotated[list[Point], Field(min_length=1, fail_fast=True)]
Lines = Annotated[list[Line], Field(fail_fast=True)]
Box = tuple[Offset, Offset, Side, Side]
"""Left, top, width and height."""

M = TypeVar("M", bound=BaseModel)


class PromptedSymbol(BaseModel):
    name: Name | None = None
    strokes: Annotated[Lines, Field(min_length=1)]


class PromptedCard(BaseModel):
    """The card travels with the take, since another installation may not have its deck."""

    symbols: list[PromptedSymbol] = Field(min_length=SYMBOLS_ON_A_CARD, max_length=SYMBOLS_ON_A_CARD)

    def to_card(self) -> Card:
        return Card(tuple(Symbol(symbol.name, symbol.strokes) for symbol in self.symbols))


class Prompt(BaseModel):
    """What one take asks for."""

    card: PromptedCard
    answer: Answer | None = Field(description="The symbol to draw, or null for a take with no drawing.")
    variety: Variety = "usual"

    @model_validator(mode="after")
    def _answer_suits_variety(self) -> Self:
        if (self.answer is None) != (self.variety in NO_DRAWING):
            raise ValueError(f"the answer is null for the varieties {', '.join(NO_DRAWING)}, and only for those")
        return self

    @property
    def asked(self) -> PromptedSymbol | None:
        return None if self.answer is None else self.card.symbols[self.answer - 1]


class Consent(BaseModel):
    at: Moment
    statement: str = Field(min_length=1, max_length=2000, description="What both people agreed to, as they read it.")


class Sitting(BaseModel):
    format: Literal[1] = 1
    id: str = Field(pattern=f"^{ID_PATTERN}$")
    drawer: Name
    palm: Name = Field(description="Whose palm is drawn on.")
    consent: Consent
    cropped: bool = Field(description="Its clips hold only the part of the picture around the hands.")
    plan: list[Prompt] = Field(min_length=1, max_length=MOST_TAKES, fail_fast=True)


class TakeResult(BaseModel):
    """What the referee made of a take."""

    strokes: Lines
    symbol: Answer | None
    sure: bool
    trouble: str | None = Field(default=None, pattern="^[a-z_]{1,40}$")

    @model_validator(mode="after")
    def _fits_a_take(self) -> Self:
        if sum(map(len, self.strokes)) > _MOST_POINTS:
            raise ValueError(f"a take's drawing has at most {_MOST_POINTS:,} points")
        return self


class TakeFrame(BaseModel):
    """In the clip's own pixels and seconds."""

    t: Number
    touching: bool
    palm_px: Joints | None
    tip_px: Pixel | None


Frames = Annotated[list[TakeFrame], Field(max_length=MOST_FRAMES, fail_fast=True)]


class Pin(BaseModel):
    frame: FrameNumber
    tip: Pixel | None = Field(description="Null says that no fingertip is in view.")


class Corrections(BaseModel):
    pins: list[Pin] = Field(max_length=MOST_FRAMES, fail_fast=True)
    touches: list[tuple[FrameNumber, FrameNumber]] = Field(
        max_length=MOST_FRAMES, fail_fast=True, description="The first and last frame of every touch."
    )


class TakeSummary(Prompt):
    """A take without its frames."""

    format: Literal[1] = 1
    number: int = Field(ge=1, le=MOST_TAKES)
    version: int = Field(0, ge=0, lt=2**31, description="It rises with each change.")
    surface: Literal["palm"] = "palm"
    mirror: bool = False
    size: tuple[Side, Side] | None = Field(description="Of the clip. With no palm seen, none is kept.")
    hands: Box | None = Field(None, description="Where the hands are, in a clip that is not cropped to them.")
    frame_rate: Number
    reading: TakeResult
    corrected: TakeResult | None = Field(None, description="The same for the path that a person corrected.")

    @property
    def right(self) -> bool:
        return not self.reading.strokes if self.answer is None else self.reading.symbol == self.answer


class Take(TakeSummary):
    """With the clip beside it, this is a labelled clip as ``ladon evaluate`` reads one."""

    tracked: Frames = Field(description="What the tracker saw.")
    corrections: Corrections | None = None
    frames: Frames | None = Field(None, description="The truth. Only a take that a person went through has it.")
    decided: Annotated[dict[str, Any], AfterValidator(lambda row: parse_gesture(row).to_json())] | None = Field(
        None, description="Its gesture as it last was, if a person had decided about it. The store has the latest."
    )
    deleted: bool = Field(False, description="A person deleted its gesture.")

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        count, times = len(self.tracked), [frame.t for frame in self.tracked]
        if bool(count) != bool(self.size) or sorted(set(times)) != times:
            raise ValueError("a clip has a size and tracked frames, whose times rise")
        if len({part is None for part in (self.corrections, self.frames, self.corrected)}) > 1:
            raise ValueError("corrections, frames and corrected go together")
        if self.frames is not None and len(self.frames) != count:
            raise ValueError("frames must be as many as the tracked ones")
        if self.corrections:
            check_frame_numbers(self.corrections, count)
        if self.size and self.hands and any(self.hands[i] + self.hands[i + 2] > self.size[i] for i in (0, 1)):
            raise ValueError("hands must lie within the clip")
        return self


def check_frame_numbers(corrections: Corrections, count: int) -> None:
    if any(pin.frame >= count for pin in corrections.pins):
        raise BadInput(f"a pin is past the last of the take's {count} frames")
    if not all(first <= last < count for first, last in corrections.touches):
        raise BadInput(f"a touch must be [first, last] of the take's {count} frames")


def parse(model: type[M], text: bytes, name: str) -> M:
    """Errors give ``name`` and the first fault, and never echo a value."""
    try:
        # Not `model_validate_json`, which copies the whole text into each of its complaints.
        return model.model_validate(json.loads(text))
    except ValidationError as error:
        raise refusal(error, name) from None
    except (ValueError, RecursionError):
        raise BadInput(f"{name}: not valid JSON") from None


def refusal(error: ValidationError, name: str) -> BadInput:
    fault = error.errors(include_input=False)[0]
    if fault["loc"] == ("format",):
        return BadInput(f"{name}: a newer release of Ladon wrote it; upgrade to open it", code="newer_sitting")
    where = ".".join(map(str, fault["loc"]))
    return BadInput(f"{name}: {where and f'{where}: '}{fault['msg'].removeprefix('Value error, ')}")
