"""Gestures in from files and videos, and out to files."""

import io
from dataclasses import asdict, replace
from itertools import chain
from typing import Annotated, BinaryIO

from fastapi import APIRouter, File, Form, Query, UploadFile
from fastapi.responses import StreamingResponse
from starlette.concurrency import run_in_threadpool

from ladon.datasets.gestures.formats.gesture_files import FORMATS, FormatName
from ladon.datasets.gestures.formats.read_options import ReadContext, ReadOptions
from ladon.datasets.gestures.formats.records import name_from, parse_name
from ladon.labelling import video_cutting
from ladon.labelling.exporting import Split, export
from ladon.labelling.importing import Choices, Labels, Writers, import_file
from ladon.service.http.dependencies import PoolsDep, SettingsDep, WorkspaceDep, owner_only
from ladon.service.http.schemas import MIRROR, gives_file
from ladon.service.labelling.gesture_schemas import ImportedOut, JobOut
from ladon.service.labelling.jobs import Job, JobsDep, Result
from ladon.store.gesture_store import Selection
from ladon.vision.drawing import Surface
from ladon.vision.frames.decoding_limits import Limits

router = APIRouter(prefix="/v1/gestures", tags=["gestures"], dependencies=[owner_only])


@router.get("/export", summary="Export gestures", **gives_file(*(known.media_type for known in FORMATS.values())))
def export_gestures(
    workspace: WorkspaceDep,
    format_name: Annotated[FormatName, Query(alias="format", description="`ndjson` is Quick Draw's.")] = "jsonl",
    everything: Annotated[bool, Query(alias="all", description="Also those that wait, or are marked.")] = False,
    label: Annotated[list[str] | None, Query(description="Only these. Like the next two, it may be repeated.")] = None,
    writer: Annotated[list[str] | None, Query()] = None,
    sitting: Annotated[list[str] | None, Query()] = None,
    split: Annotated[Split | None, Query(description="Split them by writer, and give this part.")] = None,
    test_share: Annotated[float, Query(ge=0, le=1, description="The share of the writers in the test part.")] = 0.2,
) -> StreamingResponse:
    """By default JSON Lines: `label`, `writer`, `group`, `split` and `strokes` of each confirmed gesture, and more."""
    which = Selection.of(label, writer, sitting, everything=everything)
    pieces = export(workspace.gestures, format_name, which, split, test_share)
    name = f"gestures-{split}" if split in ("train", "test") else "gestures"
    first = next(pieces)  # If the database is away, that is still an error and not an empty file.
    return StreamingResponse(
        chain([first], pieces),
        media_type=FORMATS[format_name].media_type,
        headers={"Content-Disposition": f'attachment; filename="{name}.{format_name}"'},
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
    writers: Annotated[Writers, Form(description="The same for a writer `anna`, where there is an `Anna`.")] = "ask",
    update: Annotated[bool, Form(description="Make the `corrections` that an edited export brings.")] = False,
    columns: Annotated[str, Form(description="A table's columns in order, such as `label,x,y,t`; `-` skips one.")] = "",
    time_unit: Annotated[str, Form(description="Of a table's times: `s`, `ms`, `us`, `ns` or `none`.")] = "",
    label_from: Annotated[str, Form(description="Whose name is the label: `file`, `folder` or `none`.")] = "",
    hand: Annotated[str, Form(description="In a table of landmarks, the one that draws.")] = "",
    size: Annotated[str, Form(description="The picture that the points are fractions of, such as `1280x720`.")] = "",
    blank_lines: Annotated[str, Form(description="What one ends: `stroke`, `gesture` or `nothing`.")] = "",
    encoding: Annotated[str, Form(description="The text's, such as `cp1250`, if it is misread.")] = "",
) -> ImportedOut:
    """It is whole or nothing, and importing twice adds nothing. If a row is bad, the error names its line.

    A file that can be read in two ways gets 422 with the code `ambiguous_file`. Its `params` have a `preview`, the
    `option` to set and its `choices`.
    """
    options = ReadOptions(columns, time_unit, label_from, hand, size, blank_lines, encoding)
    context = ReadContext(upload_name(file), options, settings.limits.upload_bytes)
    done = import_file(workspace, file.file, context, Choices(parse_name(writer, "writer"), labels, writers, update))
    return ImportedOut(**vars(replace(done, corrections=done.corrections[:200])), corrected=len(done.corrections))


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
    limits, name = settings.limits.video, upload_name(video)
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
    from ladon.vision.frames.sources import open_upload

    with open_upload(file, limits, name):
        pass


def upload_name(upload: UploadFile) -> str:
    return name_from(upload.filename or "") or "the upload"
