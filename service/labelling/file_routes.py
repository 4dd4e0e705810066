"""Gestures in from files and videos, and out to files."""

import io
from dataclasses import asdict
from itertools import chain
from typing import Annotated, BinaryIO

from fastapi import APIRouter, File, Form, Query, UploadFile
from fastapi.responses import StreamingResponse
from starlette.concurrency import run_in_threadpool

from ladon.datasets.gestures.formats.gesture_files import FORMATS, FormatName
from ladon.datasets.gestures.formats.read_options import ReadOptions
from ladon.datasets.gestures.formats.records import name_from, parse_name
from ladon.labelling import video_cutting
from ladon.labelling.collecting import Labels, import_file
from ladon.service.http.dependencies import PoolsDep, SettingsDep, WorkspaceDep, owner_only
from ladon.service.http.schemas import MIRROR
from ladon.service.labelling.gesture_schemas import ImportedOut, JobOut
from ladon.service.labelling.jobs import Job, JobsDep, Result
from ladon.vision.drawing import Surface
from ladon.vision.frames.decoding_limits import Limits
from ladon.vision.frames.sources import open_upload

router = APIRouter(prefix="/v1/gestures", tags=["gestures"], dependencies=[owner_only])


@router.get(
    "/export",
    summary="Export gestures",
    response_class=StreamingResponse,
    responses={200: {"content": {known.media_type: {} for known in FORMATS.values()}}},
)
def export_gestures(
    workspace: WorkspaceDep,
    format_name: Annotated[FormatName, Query(alias="format", description="`ndjson` is Quick Draw's.")] = "jsonl",
    everything: Annotated[bool, Query(alias="all", description="Also those that wait, or are marked.")] = False,
) -> StreamingResponse:
    """By default JSON Lines: `label`, `writer`, `group`, `split` and `strokes` of each confirmed gesture, and more."""
    pieces = workspace.gestures.export(format_name, everything)
    first = next(pieces)  # If the database is away, that is still an error and not an empty file.
    return StreamingResponse(
        chain([first], pieces),
        media_type=FORMATS[format_name].media_type,
        headers={"Content-Disposition": f'attachment; filename="gestures.{format_name}"'},
    )


@router.post("/import", summary="Import a gesture file", response_model_exclude_defaults=True)
def import_gestures(
    file: Annotated[UploadFile, File(description="In any format that `ladon gestures import` reads.")],
    workspace: WorkspaceDep,
    settings: SettingsDep,
    writer: Annotated[str, Form(description="For the rows that name nobody.")] = "",
    labels: Annotated[
        Labels, Form(description="Whether `circle` stays, becomes `ladon/circle`, or is refused with the `offers`.")
    ] = "keep",
    columns: Annotated[str, Form(description="A table's columns in order, such as `label,x,y,t`; `-` skips one.")] = "",
    time_unit: Annotated[str, Form(description="Of a table's times: `s`, `ms`, `us`, `ns` or `none`.")] = "",
    label_from: Annotated[str, Form(description="Whose name is the label: `file`, `folder` or `none`.")] = "",
    hand: Annotated[str, Form(description="In a table of landmarks, the one that draws.")] = "",
    size: Annotated[str, Form(description="The picture that the points are fractions of, such as `1280x720`.")] = "",
    blank_lines: Annotated[str, Form(description="What one ends: `stroke`, `gesture` or `nothing`.")] = "",
) -> ImportedOut:
    """It is whole or nothing, and importing twice adds nothing. If a row is bad, the error names its line.

    A file that can be read in two ways gets 422 with the code `ambiguous_file`. Its `params` have a `preview`, the
    `option` to set and its `choices`.
    """
    imported = import_file(
        workspace,
        file.file,
        _name(file),
        writer=parse_name(writer, "writer"),
        most_bytes=settings.limits.upload_bytes,
        options=ReadOptions(columns, time_unit, label_from, hand, size, blank_lines),
        labels=labels,
    )
    return ImportedOut(**asdict(imported.counts), notes=imported.notes, offers=imported.offers)


@router.post("/videos", summary="Cut a video into drawings, for the review queue", status_code=202)
async def import_video(
    video: UploadFile,
    workspace: WorkspaceDep,
    settings: SettingsDep,
    pools: PoolsDep,
    jobs: JobsDep,
    writer: Annotated[str, Form()] = "",
    label: Annotated[str, Form(description="What it shows, if one symbol. This is only suggested.")] = "",
    keep_clips: Annotated[bool, Form(description="Keep each drawing's piece of the video.")] = False,
    surface: Annotated[Surface, Form()] = "palm",
    mirror: Annotated[bool | None, Form(description=MIRROR)] = None,
) -> JobOut:
    """Follow the job at `/v1/jobs/{id}`."""
    options = video_cutting.VideoOptions(
        parse_name(writer, "writer"), parse_name(label, "label"), keep_clips, surface, mirror
    )
    limits = Limits(seconds=settings.limits.video_seconds)
    name = _name(video)
    since = await run_in_threadpool(workspace.gestures.revision)
    await pools.run(_check_opens, video.file, limits, name)
    pools.videos.refuse_if_full()
    file, video.file = video.file, io.BytesIO()  # The request closes its upload when it ends; the job needs it longer.

    async def work(job: Job) -> Result:
        with file:
            cut = video_cutting.import_video
            added = await pools.run_long(cut, workspace, file, name, options, limits, progress=job.report, since=since)
            return asdict(added)

    return jobs.start("video", work).status


def _check_opens(file: BinaryIO, limits: Limits, name: str) -> None:
    with open_upload(file, limits, name):
        pass


def _name(upload: UploadFile) -> str:
    return name_from(upload.filename or "") or "the upload"
