"""Gestures in from files and videos, and out to files."""

import io
from dataclasses import asdict
from itertools import chain
from typing import Annotated, BinaryIO

from fastapi import APIRouter, File, Form, Query, UploadFile
from fastapi.responses import StreamingResponse

from ladon.datasets.exchange.formats import FORMATS, FormatName
from ladon.datasets.exchange.records import name_from, parse_name
from ladon.referee.labelling import videos
from ladon.referee.labelling.collecting import import_file
from ladon.service.dependencies import SettingsDep, VisionDep, WorkspaceDep, owner_only
from ladon.service.labelling.jobs import Job, JobsDep, Result
from ladon.service.labelling.schemas import AddedOut, JobOut
from ladon.store.gestures import GestureStore
from ladon.vision.drawing import Surface
from ladon.vision.limits import Limits
from ladon.vision.sources import open_upload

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
    pieces = GestureStore(workspace.database).export(format_name, everything)
    first = next(pieces)  # If the database is away, that is still an error and not an empty file.
    return StreamingResponse(
        chain([first], pieces),
        media_type=FORMATS[format_name].media_type,
        headers={"Content-Disposition": f'attachment; filename="gestures.{format_name}"'},
    )


@router.post("/import", summary="Import a gesture file")
def import_gestures(
    file: Annotated[UploadFile, File(description="JSON Lines, Quick Draw ndjson, $1 or $N XML, or CSV of points.")],
    workspace: WorkspaceDep,
    settings: SettingsDep,
    writer: Annotated[str, Form(description="For the rows that name nobody.")] = "",
) -> AddedOut:
    """Importing twice adds nothing. If a row is bad, the error names its line and nothing is imported."""
    most = settings.limits.upload_bytes
    added = import_file(workspace, file.file, _name(file), writer=parse_name(writer, "writer"), most_bytes=most)
    return AddedOut(**asdict(added))


@router.post("/videos", summary="Cut a video into drawings, for the review queue", status_code=202)
async def import_video(
    video: UploadFile,
    workspace: WorkspaceDep,
    settings: SettingsDep,
    vision: VisionDep,
    jobs: JobsDep,
    writer: Annotated[str, Form()] = "",
    label: Annotated[str, Form(description="What it shows, if one symbol. This is only suggested.")] = "",
    keep_clips: Annotated[bool, Form(description="Keep each drawing's piece of the video.")] = False,
    surface: Annotated[Surface, Form()] = "palm",
    mirror: Annotated[bool, Form(description="The video is mirrored.")] = False,
) -> JobOut:
    """Follow the job at `/v1/jobs/{id}`."""
    options = videos.VideoOptions(parse_name(writer, "writer"), parse_name(label, "label"), keep_clips, surface, mirror)
    limits = Limits(seconds=settings.limits.video_seconds)
    name = _name(video)
    await vision.run(_check_opens, video.file, limits, name)
    vision.videos.refuse_if_full()
    file, video.file = video.file, io.BytesIO()  # The request closes its upload when it ends; the job needs it longer.

    async def work(job: Job) -> Result:
        with file:
            return asdict(
                await vision.run_long(videos.import_video, workspace, file, name, options, limits, job.report)
            )

    return jobs.start("video", work).status


def _check_opens(file: BinaryIO, limits: Limits, name: str) -> None:
    with open_upload(file, limits, name):
        pass


def _name(upload: UploadFile) -> str:
    return name_from(upload.filename or "") or "the upload"
