"""Gestures, jobs and models, as OpenAPI describes them."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, StrictInt

from ladon.datasets.cards.card import LONGEST_NAME, SYMBOLS_ON_A_CARD
from ladon.datasets.gestures.formats.read_options import Note
from ladon.datasets.gestures.gesture import Action, Labeller, Mark
from ladon.service.http.schemas import StrokesField, StrokesShape, described_as
from ladon.store.gesture_store import Correction
from ladon.store.tallies import Tally

Name = Annotated[str, Field(min_length=1, max_length=LONGEST_NAME)]
Label = Annotated[Name, Field(description="A symbol's `name`.", examples=["ladon/triangle"])]
Writer = Annotated[Name, Field(description="Who drew it.", examples=["writer-1"])]
Sitting = Annotated[Name | None, Field(description="When it was drawn; by default, the day.", examples=["evening-1"])]
Offers = Annotated[
    dict[str, str], Field(description="Labels that no game asks for, each with the known one that it may mean.")
]
Trim = Annotated[
    list[StrictInt] | None,
    Field(
        min_length=2,
        max_length=2,
        description="The points to keep, counted through all the strokes as drawn: the first, and one past the last.",
        examples=[None],
    ),
]


class TrackedFrame(BaseModel, extra="allow"):
    """What the tracker saw in one frame, in pixels."""

    t: float
    palm: list[list[float]] | None = None
    drawer: list[list[float]] | None = None
    tip: list[float] | None = None


Landmarks = Annotated[object, described_as(list[TrackedFrame] | None), Field(examples=[None])]


class GestureIn(BaseModel):
    label: Label
    writer: Writer
    strokes: StrokesField
    sitting: Sitting = None
    source: Name | None = Field(None, description="Where it came from; by default, `api`.", examples=["api"])
    group: Name | None = Field(None, description="Labels of one group are tested together.", examples=["ladon"])
    split: Name | None = Field(None, description="Kept for the export; by default, `train`.", examples=["train"])
    landmarks: Landmarks = None
    prompted: bool = Field(False, description="The label is what was asked for. Unless the model agrees, it waits.")


class DrawingIn(BaseModel):
    writer: Writer
    strokes: StrokesField
    sitting: Sitting = None
    source: Name | None = Field(None, description="By default, `game`.", examples=["game"])
    suggested: Label | None = Field(None, description="The player's answer. After a break, the die is the wrong one.")
    suggested_by: Literal["person", "prompt"] = "person"
    candidates: list[Label | None] = Field([], max_length=SYMBOLS_ON_A_CARD, description="The names on the card.")
    landmarks: Landmarks = None


class DrawingsIn(BaseModel):
    gestures: list[DrawingIn] = Field(max_length=500)


class VerdictIn(BaseModel):
    """It replaces the verdict before. With neither a label nor a mark, the gesture waits in the queue."""

    label: Label | None = None
    mark: Mark | None = Field(None, description="A marked gesture is never learned from.", examples=[None])
    trim: Trim = None


class RestoreIn(BaseModel):
    gesture: dict[str, Any] = Field(
        description="As `GET /v1/gestures/{id}` gave it.", examples=[{"writer": "w", "strokes": [[[0, 0], [1, 1]]]}]
    )
    revision: int = Field(ge=0, lt=2**62, description="From a list that the gesture was in.")


class WriterIn(BaseModel):
    writer: Writer


class RelabelIn(BaseModel):
    label: Name = Field(examples=["circle"])
    to: Label


class RelabelledOut(BaseModel):
    relabelled: int


class ChangeOut(BaseModel):
    at: float
    action: Action
    label: str | None
    mark: Mark | None
    trim: Trim


class DoubtOut(BaseModel):
    looks_like: str | None = Field(None, description="A label that fits it much better than its own.")
    duplicate_of: str | None = Field(None, description="The id of an earlier gesture of the same shape.")
    dot: bool | None = Field(None, description="It is a single point, which is never learned from.")


class ClipOut(BaseModel):
    start: float = Field(description="The landmarks' time at the clip's first frame.")
    width: int = Field(description="Of the frame that the landmarks are in.")
    height: int


class GestureOut(BaseModel):
    """Its row of an export, and this store's notes for a reviewer. Optional keys are left out when empty."""

    id: str
    label: str | None = Field(description="The confirmed one. Nothing else affects recognition.")
    writer: str
    group: str
    split: str
    strokes: StrokesShape
    sitting: str | None
    source: str | None
    created: float = Field(description="Unix seconds.")
    confirmed: bool
    labelled_by: Labeller | None = Field(description="Who gave `label`, or until there is one, `suggested`.")
    suggested: str | None = None
    suggested_by: Labeller | None = None
    candidates: list[str] = Field([], description="The card that was in play, or else the model's best five.")
    mark: Mark | None = None
    trim: Trim = None
    untrimmed: StrokesShape | None = None
    history: list[ChangeOut]
    landmarks: list[dict[str, Any]] = Field([], description="The raw track. Lists leave it out.")
    certainty: float = Field(description="How sure the model is of the suggested label, from 0 to 1.")
    doubt: DoubtOut | None
    clip: ClipOut | None
    offered: str | None = Field(None, description="On storing: the deck's symbol that a label like `circle` may mean.")
    offered_writer: str | None = Field(None, description="On storing: a known writer whose name differs only in case.")


class Counts(BaseModel):
    total: int
    waiting: int
    confirmed: int
    marked: int


class CountsOut(BaseModel):
    all: Counts
    labels: list[Tally] = Field(description="Largest first.")
    writers: list[Tally] = Field(description="Last come those who were in a sitting, and have no gesture.")
    offers: Offers


class ListOut(BaseModel):
    gestures: list[GestureOut]
    counts: Counts
    unchecked: bool = Field(description="The store has changed since `POST /v1/gestures/check` last went through it.")
    revision: int = Field(description="The store's. It rises with every change.")


class AddedOut(BaseModel):
    added: int
    already: int = Field(description="How many were there before.")


class ImportedOut(AddedOut):
    """Optional keys are left out when empty."""

    encoding: str = Field(description="The one that the file was read in.")
    labels: list[str] = Field(description="The first twenty, as they were read.")
    writers: list[str]
    notes: list[Note] = Field([], description="What was assumed or left out.")
    offers: Offers = {}
    corrected: int = Field(0, description="How many of those that were there the file would change.")
    corrections: list[Correction] = Field([], description="The first 200 of those changes.")
    updated: int = Field(0, description="How many were changed. None is, without `update`.")


class NewSymbolIn(BaseModel):
    deck: Name = Field(description="A deck of your own. It is made if it is new.", examples=["family"])
    name: Name = Field(examples=["tent"])
    strokes: StrokesField
    replace: bool = Field(False, description="Redraw a symbol of that name. Without this, a taken name gets 409.")


class JobOut(BaseModel):
    id: str
    kind: Literal["video", "check", "training"]
    state: Literal["running", "done", "failed", "stopped"]
    stage: str | None = Field(description="Of training: `reading`, `learning` or `testing`.")
    progress: float = Field(description="From 0 to 1.")
    result: dict[str, Any] | None = Field(description="`{added, already}`, `{mislabels, duplicates}` or a report.")
    error: str | None
    problem: dict[str, Any] | None = Field(default=None, description="The same failure, as a request would be refused.")


class TrainingIn(BaseModel):
    seed: int = Field(0, ge=0, lt=2**31)
    steps: int | None = Field(None, ge=1, le=100_000, description="By default, a few minutes' worth.")


class VersionIn(BaseModel):
    version: Name = Field(examples=["shipped"])


class RollbackIn(BaseModel):
    active: Name | None = Field(None, description="The version to leave. If another is active: 409.", examples=[None])


class ModelOut(BaseModel):
    version: str
    created: float
    report: dict[str, Any] = Field(description="As `ladon train --json` prints it.")


class ModelsOut(BaseModel):
    active: str = Field(description="The version that should serve, or `shipped`.")
    serving: str = Field(description="The `model` of a Recognition. It is another if the active file was refused.")
    rollback_to: str | None
    can_train: bool = Field(description="PyTorch is installed.")
    install: str | None = Field(description="If it is not, the command that installs it.")
    versions: list[ModelOut] = Field(description="Newest first.")
