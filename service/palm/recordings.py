"""A reveal from a recording. A video is kept only while it is watched, and its drawings only in this process."""

import asyncio
import secrets
from collections.abc import Callable, Coroutine
from contextlib import ExitStack
from dataclasses import dataclass, field
from tempfile import TemporaryFile
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Request, Response
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool

from ladon.datasets import demo_round
from ladon.datasets.cards.card import read_card_file
from ladon.datasets.errors import NotFound
from ladon.referee.found_drawings import NO_DRAWING, FoundDrawings, find_in_upload
from ladon.referee.ruling import RecordedRound, Ruling, as_round, recognised
from ladon.referee.workspace import Workspace
from ladon.rules.fields import Line
from ladon.rules.refusals import NotNow
from ladon.service.http.access import Role
from ladon.service.http.dependencies import PoolsDep, SettingsDep, TokenDep, WorkspaceDep, owner_only, role_of
from ladon.service.http.problems import Problem, as_failure
from ladon.service.http.schemas import CardField, CardOut, SymbolNumber, json_reply
from ladon.service.http.seating import Invitation, address_for_phones, invitation_to
from ladon.service.http.typed_schemas import shape
from ladon.vision.drawing import USUAL_AIR

MOST_KEPT = 16
_BYTES = {"schema": {"type": "string", "format": "binary"}}

router = APIRouter(prefix="/recordings")


class RecordingOut(BaseModel):
    id: str
    state: Literal["waiting", "receiving", "watching", "done"] = "waiting"
    progress: float = Field(default=0, description="Of receiving or watching, from 0 to 1.")
    problem: dict[str, Any] | None = Field(default=None, description="Why the last video was refused.")
    drawings: list[dict[str, Any]] = Field(default=[], description="Each one's `strokes`, `start` and `end`.")
    why_nothing: str | None = Field(default=None, description="With no drawing: what was wrong with the view.")
    card: CardOut | None = Field(default=None, description="The demo's.")
    die: SymbolNumber | None = Field(default=None, description="The demo's.")


class RevealWanted(BaseModel):
    card: CardField = None
    die: SymbolNumber | None = None
    players: int | None = Field(None, ge=2, le=10, description="With another number of drawings, nobody is named.")
    names: list[shape(Line)] = Field([], max_length=10, description="The first player's first.")  # type: ignore[valid-type]
    leave_out: list[int] = Field([], description="Of what was found, counting from 1: those that were no drawing.")
    picture: Literal["png", "gif"] | None = Field(None, description="Reply with a picture, or an animation.")
    caption: str = Field("", max_length=200, description="The picture's title.")


@dataclass
class Recording:
    shown: RecordingOut = field(default_factory=lambda: RecordingOut(id=secrets.token_urlsafe(12)))
    token: str = field(default_factory=lambda: secrets.token_urlsafe(16))
    """Lets a phone send the video, and nothing else."""
    found: FoundDrawings | None = None
    task: asyncio.Task[None] | None = None
    is_forgotten: bool = False

    def report(self, share: float) -> None:
        if self.is_forgotten:
            raise _gone()
        self.shown.progress = share

    def watch(self, finding: Coroutine[None, None, FoundDrawings], files: ExitStack) -> None:
        async def to_the_end() -> None:
            try:
                with files:
                    self.found = await finding
            except Exception as error:
                self.shown.state, self.shown.problem = "waiting", as_failure(error, "watching a recording").to_json()
                return
            drawings = self.found.drawings
            self.shown.drawings = [{"strokes": each.strokes, "start": each.start, "end": each.end} for each in drawings]
            self.shown.state, self.shown.why_nothing = "done", None if drawings else self.found.why_nothing

        self.shown.state, self.shown.progress, self.task = "watching", 0, asyncio.create_task(to_the_end())


async def _recording(recording_id: str, request: Request, token: TokenDep) -> Recording:
    recording: Recording | None = request.app.state.recordings.get(recording_id)
    is_invited = recording and token and secrets.compare_digest(token.encode(), recording.token.encode())
    if role_of(request) != Role.OWNER and not is_invited:
        raise Problem(401, "this needs an owner's key, or this recording's token", code="no_recording", params={})
    if not recording:
        raise _gone()
    return recording


RecordingDep = Annotated[Recording, Depends(_recording)]


@router.post("", status_code=201, dependencies=[owner_only], summary="Make a place for a round's video")
async def add_recording(request: Request, pools: PoolsDep, demo: bool = False) -> RecordingOut:
    """With `demo`, the bundled round is watched at once. Only the newest 16 recordings are kept."""
    kept, recording = request.app.state.recordings, Recording()
    kept[recording.shown.id] = recording
    if len(kept) > MOST_KEPT:
        kept.pop(next(iter(kept))).is_forgotten = True
    if demo:
        recording.shown.card = CardOut.model_validate(read_card_file(demo_round.CARD).to_json())
        recording.shown.die = demo_round.DIE
        recording.watch(pools.run_long(_find_in_demo, progress=recording.report), ExitStack())
    return recording.shown


@router.post("/{recording_id}/invitation", dependencies=[owner_only], summary="Let a phone send the video")
def invite_sender(recording: RecordingDep, request: Request, settings: SettingsDep) -> Invitation:
    """The link holds a token that can send this recording's video, and read nothing."""
    base = address_for_phones(request.url, settings, secure=False)
    return invitation_to(f"{base}/static/recording/send.html#{recording.shown.id}/{recording.token}")


@router.put(
    "/{recording_id}/video",
    status_code=202,
    response_class=Response,
    openapi_extra={"requestBody": {"required": True, "content": {"application/octet-stream": _BYTES}}},
    summary="Send a round's video",
)
async def send_video(recording: RecordingDep, request: Request, pools: PoolsDep, settings: SettingsDep) -> None:
    """The body is the file itself. It takes the owner's key, or the invitation's token."""
    if recording.shown.state != "waiting":
        raise NotNow("has_video", "this recording already has a video")
    pools.videos.refuse_if_full()
    recording.shown.state, recording.shown.problem = "receiving", None
    with ExitStack() as files:
        video, size = files.enter_context(TemporaryFile()), int(request.headers.get("content-length", 0))
        try:
            async for chunk in request.stream():
                await run_in_threadpool(video.write, chunk)
                recording.report(video.tell() / size if size else 0)
        finally:
            recording.shown.state = "waiting"
        limits = settings.limits.video
        finding = pools.run_long(find_in_upload, video, limits, "palm", False, USUAL_AIR, progress=recording.report)
        recording.watch(finding, files.pop_all())


@router.get("/{recording_id}", dependencies=[owner_only], summary="See how far a recording has got")
async def view_recording(recording: RecordingDep) -> RecordingOut:
    return recording.shown


@router.post(
    "/{recording_id}/reveal",
    response_model=shape(RecordedRound),
    responses={200: {"content": {"image/png": _BYTES, "image/gif": _BYTES}}},
    dependencies=[owner_only],
    summary="Reveal a recording",
)
async def reveal(recording: RecordingDep, wanted: RevealWanted, workspace: WorkspaceDep, pools: PoolsDep) -> Response:
    """With a card and the die there is a verdict too. It changes nothing, so ask as often as you like."""
    if not recording.found:
        raise NotNow("not_watched", "this recording has not been watched yet")
    revealed = await pools.run(_reveal, workspace, recording.found, wanted)
    return Response(revealed, media_type=f"image/{wanted.picture}") if wanted.picture else json_reply(revealed)


@router.delete("/{recording_id}", status_code=204, dependencies=[owner_only], summary="Forget a recording")
async def forget_recording(recording: RecordingDep, request: Request) -> None:
    """If its video is being received or watched, that stops."""
    request.app.state.recordings.pop(recording.shown.id).is_forgotten = True


def _gone() -> NotFound:
    return NotFound("there is no such recording; none outlasts a restart of the server", code="no_recording")


def _find_in_demo(progress: Callable[[float], None]) -> FoundDrawings:
    from ladon.referee.clips import find_links

    links = find_links(demo_round.CLIPS, progress=progress)
    return FoundDrawings([link for link in links if not isinstance(link, str)], NO_DRAWING)


def _reveal(workspace: Workspace, found: FoundDrawings, wanted: RevealWanted) -> RecordedRound | bytes:
    from ladon.referee.round_picture import round_picture

    card, recogniser = None if wanted.card is None else workspace.library.resolve(wanted.card), workspace.recogniser
    chain = recognised(found.drawings, card, recogniser, wanted.leave_out)
    ruling = Ruling.of(chain, wanted.die, card, recogniser, wanted.players or len(wanted.names))
    revealed = as_round(ruling, wanted.die, card, wanted.names)
    return round_picture(revealed, wanted.picture, wanted.caption) if wanted.picture else revealed
