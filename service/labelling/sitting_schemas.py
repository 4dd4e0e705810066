"""Sittings, as OpenAPI describes them."""

from typing import Annotated

from pydantic import BaseModel, Field, StrictBool

from ladon.labelling.sittings.sitting_report import SittingReport
from ladon.labelling.sittings.takes import MOST_TAKES, Answer, Consent, Corrections, Sitting, TakeSummary, Variety
from ladon.service.http.schemas import CardIn, described_as
from ladon.service.labelling.gesture_schemas import Name, Writer


class ConsentIn(BaseModel):
    drawer: StrictBool = Field(description="The one who draws agrees.", examples=[True])
    palm: StrictBool = Field(description="The one whose palm it is agrees.", examples=[True])
    statement: str = Field(
        min_length=1, max_length=2000, description="As they read it.", examples=["Video of our hands may be kept."]
    )


class PromptIn(BaseModel):
    card: Annotated[object, described_as(CardIn | str), Field(examples=["blue-07"])]
    answer: Answer | None = Field(description="Null for `empty_palm`, `hovering` and `talking`.", examples=[1])
    variety: Variety = "usual"


class SittingIn(BaseModel):
    drawer: Writer
    palm: Name = Field(description="Whose palm is drawn on.", examples=["writer-2"])
    consent: ConsentIn
    cropped: bool = Field(True, description="Keep only the part of the picture around the hands.")
    level: Name | None = Field(None, description="Whose cards to draw; by default, the easiest.", examples=["blue"])
    plan: list[PromptIn] | None = Field(
        None, min_length=1, max_length=MOST_TAKES, description="Takes of your own choosing.", examples=[None]
    )


class SittingOut(Sitting):
    takes: list[TakeSummary] = Field(description="Those recorded so far. Take N answers the plan's Nth prompt.")
    report: SittingReport


class SittingLineOut(BaseModel):
    id: str
    drawer: str
    palm: str
    consent: Consent
    planned: int
    report: SittingReport


class CorrectionsIn(BaseModel):
    corrections: Corrections | None = Field(description="Null goes back to what the tracker saw.", examples=[None])
    version: int | None = Field(None, description="The take's, as it was read. If it has changed since: 409.")


class SittingImportedOut(BaseModel):
    id: str
    takes: int
    already: bool = Field(description="It was there before, and was left as it is.")
