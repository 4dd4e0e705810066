"""Sittings: beginning one, its report, correcting its takes, and its archive."""

import tempfile
from contextlib import ExitStack
from dataclasses import asdict
from random import Random
from typing import Annotated

from fastapi import APIRouter, File, Path, Query, Response, UploadFile, WebSocket
from fastapi.responses import FileResponse, StreamingResponse
from pydantic import BaseModel, Field, StrictBool, ValidationError
from starlette.background import BackgroundTask

from ladon.datasets.errors import BadInput
from ladon.datasets.gestures.formats.records import require_name
from ladon.labelling.sittings import takes
from ladon.labelling.sittings.sitting_archive import export_archive, import_archive
from ladon.labelling.sittings.sitting_folders import Sittings
from ladon.labelling.sittings.sitting_plan import make_plan
from ladon.labelling.sittings.sitting_report import SittingReport, report_on
from ladon.labelling.sittings.takes import ID_PATTERN, MOST_TAKES, Prompt, Take, TakeSummary, refusal
from ladon.referee.workspace import Workspace
from ladon.service.cameras.feed import serve_new_feed
from ladon.service.http.dependencies import WorkspaceDep, id_in_path, owner_only
from ladon.service.http.schemas import GIVES_CLIP, CardIn, described_as, gives_file
from ladon.service.labelling.file_routes import upload_name
from ladon.service.labelling.gesture_schemas import Name, Writer
from ladon.service.labelling.sitting_camera import SittingFeed

SittingId = Annotated[str, id_in_path("sitting", ID_PATTERN)]
TakeNumber = Annotated[int, Path(ge=1, le=MOST_TAKES)]

_PIECE = 1 << 18

router = APIRouter(prefix="/v1/sittings", tags=["sittings"], dependencies=[owner_only])


class ConsentIn(BaseModel):
    drawer: StrictBool = Field(description="The one who draws agrees.", examples=[True])
    palm: StrictBool = Field(description="The one whose palm it is agrees.", examples=[True])
    statement: str = Field(
        min_length=1, max_length=2000, description="As they read it.", examples=["Video of our hands may be kept."]
    )


class PromptIn(BaseModel):
    card: Annotated[object, described_as(CardIn | str), Field(examples=["blue-07"])]
    answer: takes.Answer | None = Field(description="Null for `empty_palm`, `hovering` and `talking`.", examples=[1])
    variety: takes.Variety = "usual"


class SittingIn(BaseModel):
    drawer: Writer
    palm: Name = Field(description="Whose palm is drawn on.", examples=["writer-2"])
    consent: ConsentIn
    cropped: bool = Field(True, description="Keep only the part of the picture around the hands.")
    level: Name | None = Field(None, description="Whose cards to draw; by default, the easiest.", examples=["blue"])
    plan: list[PromptIn] | None = Field(
        None, min_length=1, max_length=MOST_TAKES, description="Takes of your own choosing.", examples=[None]
    )


class SittingOut(takes.Sitting):
    takes: list[TakeSummary] = Field(description="Those recorded so far. Take N answers the plan's Nth prompt.")
    report: SittingReport


class SittingLineOut(BaseModel):
    id: str
    drawer: str
    palm: str
    consent: takes.Consent
    planned: int
    report: SittingReport


class CorrectionsIn(BaseModel):
    corrections: takes.Corrections | None = Field(
        description="Null goes back to what the tracker saw.", examples=[None]
    )
    version: int | None = Field(None, description="The take's, as it was read. If it has changed since: 409.")


class SittingImportedOut(BaseModel):
    id: str
    takes: int
    already: bool = Field(description="It was there before, and was left as it is.")


@router.post("", summary="Begin a sitting", status_code=201)
def begin_sitting(given: SittingIn, workspace: WorkspaceDep) -> SittingOut:
    """Both people must have agreed. Its takes are filmed through the socket `/v1/sittings/camera`."""
    if not (given.consent.drawer and given.consent.palm):
        raise BadInput("nothing is recorded until both people agree", code="no_consent")
    drawer, palm = require_name(given.drawer, "drawer"), require_name(given.palm, "palm")
    sitting = Sittings(workspace).begin(drawer, palm, given.consent.statement, given.cropped, _plan(given, workspace))
    return get_sitting(sitting.id, workspace)


@router.get("", summary="List the sittings, newest first")
def list_sittings(workspace: WorkspaceDep) -> list[SittingLineOut]:
    sittings = Sittings(workspace)
    return [
        SittingLineOut(**dict(sitting), planned=len(sitting.plan), report=report_on(sittings.summaries(sitting.id)))
        for sitting in sittings.all()
    ]


@router.websocket("/camera")
async def sitting_camera(socket: WebSocket) -> None:
    await serve_new_feed(socket, SittingFeed)


@router.post("/import", summary="Import a sitting's archive")
def import_sitting(
    file: Annotated[UploadFile, File(description="The ZIP file of an export.")], workspace: WorkspaceDep
) -> SittingImportedOut:
    """All of it, or nothing. Its drawings join the gestures."""
    return SittingImportedOut(**asdict(import_archive(workspace, file.file, upload_name(file))))


@router.get("/{sitting_id:sitting}", summary="Get a sitting, with how well it was read")
def get_sitting(sitting_id: SittingId, workspace: WorkspaceDep) -> SittingOut:
    sittings = Sittings(workspace)
    recorded = sittings.summaries(sitting_id)
    return SittingOut(**dict(sittings.get(sitting_id)), takes=recorded, report=report_on(recorded))


@router.delete("/{sitting_id:sitting}", summary="Delete a sitting", status_code=204)
def delete_sitting(sitting_id: SittingId, workspace: WorkspaceDep) -> None:
    """Its clips, its corrections and the gestures that it gave go for good."""
    Sittings(workspace).remove(sitting_id)


@router.get("/{sitting_id:sitting}/archive", summary="Export a sitting as one archive", **gives_file("application/zip"))
def export_sitting(
    sitting_id: SittingId,
    workspace: WorkspaceDep,
    whole: Annotated[bool, Query(description="If whole pictures were kept, do not crop them to the hands.")] = False,
) -> StreamingResponse:
    with ExitStack() as opened:
        file = opened.enter_context(tempfile.TemporaryFile())
        export_archive(workspace, sitting_id, file, whole=whole)
        close = BackgroundTask(opened.pop_all().close)
    name, size = f'attachment; filename="sitting-{sitting_id}.zip"', file.tell()
    file.seek(0)
    headers = {"Content-Disposition": name, "Content-Length": str(size)}
    return StreamingResponse(iter(lambda: file.read(_PIECE), b""), 200, headers, "application/zip", close)


@router.get("/{sitting_id:sitting}/takes/{number}", summary="Get a take, with its frames")
def get_take(sitting_id: SittingId, number: TakeNumber, workspace: WorkspaceDep) -> Take:
    return Sittings(workspace).take(sitting_id, number)


@router.get("/{sitting_id:sitting}/takes/{number}/clip", summary="Get a take's clip", **GIVES_CLIP)
def get_take_clip(sitting_id: SittingId, number: TakeNumber, workspace: WorkspaceDep) -> Response:
    return FileResponse(Sittings(workspace).clip(sitting_id, number), media_type="video/webm")


@router.put("/{sitting_id:sitting}/takes/{number}/corrections", summary="Correct a take's fingertip and touches")
def correct_take(sitting_id: SittingId, number: TakeNumber, given: CorrectionsIn, workspace: WorkspaceDep) -> Take:
    """They replace any before. The reply's `frames` has the frames between them filled in."""
    from ladon.labelling.sittings.correcting import corrected  # It loads OpenCV.

    matcher = workspace.recogniser.matcher
    return Sittings(workspace).change(
        sitting_id, number, lambda take: corrected(take, given.corrections, matcher, given.version)
    )


def _plan(given: SittingIn, workspace: Workspace) -> list[Prompt]:
    try:
        if given.plan is None:
            return make_plan(workspace.library, given.level, Random())
        cards = [workspace.library.resolve(prompt.card).to_json() for prompt in given.plan]
        return [Prompt.model_validate(dict(p) | {"card": card}) for p, card in zip(given.plan, cards, strict=True)]
    except ValidationError as error:
        raise refusal(error, "the plan") from None
