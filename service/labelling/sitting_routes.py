"""Sittings: beginning one, its report, correcting its takes, and its archive."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import asdict
from random import Random
from typing import Annotated

from fastapi import APIRouter, File, Path, Query, Response, UploadFile
from fastapi.responses import FileResponse, StreamingResponse
from pydantic import ValidationError

from ladon.datasets.errors import BadInput
from ladon.datasets.gestures.formats.records import name_from, require_name
from ladon.labelling.sittings.sitting_archive import export_archive, import_archive
from ladon.labelling.sittings.sitting_folders import Sittings
from ladon.labelling.sittings.sitting_plan import make_plan
from ladon.labelling.sittings.sitting_report import report_on
from ladon.labelling.sittings.takes import ID_PATTERN, MOST_TAKES, Prompt, Take, refusal
from ladon.referee.workspace import Workspace
from ladon.service.http.dependencies import WorkspaceDep, id_in_path, owner_only
from ladon.service.labelling.sitting_schemas import (
    CorrectionsIn,
    SittingImportedOut,
    SittingIn,
    SittingLineOut,
    SittingOut,
)

SittingId = Annotated[str, id_in_path("sitting", ID_PATTERN)]
TakeNumber = Annotated[int, Path(ge=1, le=MOST_TAKES)]

_PIECE = 1 << 18
_PRIVATE = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}

router = APIRouter(prefix="/v1/sittings", tags=["sittings"], dependencies=[owner_only])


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


@router.post("/import", summary="Import a sitting's archive")
def import_sitting(
    file: Annotated[UploadFile, File(description="The ZIP file of an export.")], workspace: WorkspaceDep
) -> SittingImportedOut:
    """All of it, or nothing. Its drawings join the gestures."""
    name = name_from(file.filename or "") or "the upload"
    return SittingImportedOut(**asdict(import_archive(workspace, file.file, name)))


@router.get("/{sitting_id:sitting}", summary="Get a sitting, with how well it was read")
def get_sitting(sitting_id: SittingId, workspace: WorkspaceDep) -> SittingOut:
    sittings = Sittings(workspace)
    takes = sittings.summaries(sitting_id)
    return SittingOut(**dict(sittings.get(sitting_id)), takes=takes, report=report_on(takes))


@router.delete("/{sitting_id:sitting}", summary="Delete a sitting", status_code=204)
def delete_sitting(sitting_id: SittingId, workspace: WorkspaceDep) -> None:
    """Its clips, its corrections and the gestures that it gave go for good."""
    Sittings(workspace).remove(sitting_id)


@router.get(
    "/{sitting_id:sitting}/archive",
    summary="Export a sitting as one archive",
    response_class=StreamingResponse,
    responses={200: {"content": {"application/zip": {}}}},
)
def export_sitting(
    sitting_id: SittingId,
    workspace: WorkspaceDep,
    whole: Annotated[bool, Query(description="If whole pictures were kept, do not crop them to the hands.")] = False,
) -> StreamingResponse:
    with ExitStack() as opened:
        file = opened.enter_context(tempfile.TemporaryFile())
        export_archive(workspace, sitting_id, file, whole=whole)
        opened.pop_all()

    def pieces() -> Iterator[bytes]:
        with file:
            file.seek(0)
            yield from iter(lambda: file.read(_PIECE), b"")

    headers = {
        "Content-Disposition": f'attachment; filename="sitting-{sitting_id}.zip"',
        "Content-Length": str(file.tell()),
    }
    return StreamingResponse(pieces(), media_type="application/zip", headers=_PRIVATE | headers)


@router.get("/{sitting_id:sitting}/takes/{number}", summary="Get a take, with its frames")
def get_take(sitting_id: SittingId, number: TakeNumber, workspace: WorkspaceDep) -> Take:
    return Sittings(workspace).take(sitting_id, number)


@router.get(
    "/{sitting_id:sitting}/takes/{number}/clip",
    summary="Get a take's clip",
    response_class=Response,
    responses={200: {"content": {"video/webm": {}}}, 206: {"content": {"video/webm": {}}, "description": "A range."}},
)
def get_take_clip(sitting_id: SittingId, number: TakeNumber, workspace: WorkspaceDep) -> Response:
    return FileResponse(Sittings(workspace).clip(sitting_id, number), media_type="video/webm", headers=_PRIVATE)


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
