"""Recognition with no game: strokes, landmarks, a video, or fingers in a picture."""

import json
from typing import Annotated, Any

from fastapi import APIRouter, Body, File, Form, Request, Response, UploadFile
from starlette.datastructures import UploadFile as UploadedPart

from ladon.datasets.errors import BadInput
from ladon.datasets.strokes import parse_strokes
from ladon.models.vocabulary import Choices
from ladon.referee.choosing import choose
from ladon.referee.found_drawings import FoundDrawings, find_drawings, find_in_upload
from ladon.referee.landmark_frames import read_track
from ladon.referee.workspace import Workspace
from ladon.service.http import schemas
from ladon.service.http.bodies import check_json, parse_json, read_picture, read_upload
from ladon.service.http.dependencies import PoolsDep
from ladon.service.http.large_json import UnparsedJson, answer_json, runner_for, validated
from ladon.service.http.schemas import Among, StrokesToRecognize, TrackToRecognize, described_as, json_reply
from ladon.service.http.services import services_of
from ladon.service.http.unknown_fields import shape_of
from ladon.vision.drawing import LONGEST_PAUSE, PAUSE, Air, Surface, Trigger

StrokesBody = Annotated[object, described_as(StrokesToRecognize), Body()]
TrackBody = Annotated[object, described_as(TrackToRecognize), Body()]

router = APIRouter(tags=["recognition"], route_class=UnparsedJson)


@router.post("/v1/recognize", response_model=schemas.RecognitionOut, summary="Which symbol is this drawing?")
async def recognize(body: StrokesBody, request: Request) -> Response:
    """The symbols can be any: the matcher need not have seen them."""
    return await answer_json(request, StrokesToRecognize, _recognize)


def _recognize(body: object, workspace: Workspace) -> Response:
    drawing = validated(StrokesToRecognize, body)
    strokes, recogniser = parse_strokes(drawing.strokes), workspace.recogniser
    among = choose(workspace.library, recogniser, drawing.card, drawing.symbols, drawing.directed)
    return json_reply(recogniser.recognize(among, strokes).to_json())


@router.post("/v1/recognize/track", response_model=schemas.TrackRecognitionOut, summary="What do these hands draw?")
async def recognize_track(body: TrackBody, request: Request) -> Response:
    """For an app that runs MediaPipe itself: no picture leaves the device, and the server runs no hand network."""
    return await answer_json(request, TrackToRecognize, _recognize_track)


def _recognize_track(body: object, workspace: Workspace) -> Response:
    track = validated(TrackToRecognize, body)
    frames, recogniser = read_track(track.frames, track.size), workspace.recogniser
    among = choose(workspace.library, recogniser, track.card, track.symbols, track.directed)
    found = find_drawings(frames, track.surface, track.mirror, Air(track.trigger, track.pause))
    return json_reply(found.recognised(recogniser, among).of_track())


@router.post("/v1/recognize/video", response_model=schemas.VideoRecognitionOut, summary="What is drawn in this video?")
async def recognize_video(
    request: Request,
    video: Annotated[UploadFile, File(description="MP4, MOV, WebM, MKV, AVI and the like.")],
    card: Annotated[
        object, described_as(str), Form(description="A card's id, or the card as JSON text.", examples=["blue-07"])
    ] = None,
    symbols: Annotated[
        object, described_as(str), Form(description="In place of `card`: a list of symbols, as JSON text.")
    ] = None,
    directed: Annotated[bool | None, Form(description=schemas.DIRECTED)] = None,
    surface: Annotated[Surface, Form(description="With `air` the path is the fingertip's in the picture.")] = "palm",
    mirror: Annotated[bool | None, Form(description=schemas.MIRROR)] = None,
    trigger: Annotated[Trigger, Form(description=schemas.TRIGGER)] = "point",
    pause: Annotated[float, Form(ge=0, le=LONGEST_PAUSE, description=schemas.PAUSED)] = PAUSE,
) -> Response:
    """A video in which nothing is drawn gives `symbol: null`, and `reason` says what was wrong with the view."""
    services = services_of(request)
    allowed = services.settings.limits
    texts = {
        what: await _text_of(part, what, allowed.json_bytes)
        for what, part in {"the card": card, "the list of symbols": symbols}.items()
    }
    run = runner_for(b"".join(filter(None, texts.values())), services.pools)
    among = await run(_choose_from_texts, services.workspace, texts, allowed.json_depth, directed)
    seen = await services.pools.run_long(
        find_in_upload, video.file, allowed.video, surface, mirror, Air(trigger, pause), progress=lambda _: None
    )
    return json_reply(await run(_recognize_seen, services.workspace, seen, among))


def _choose_from_texts(
    workspace: Workspace, texts: dict[str, bytes | None], depth: int, directed: bool | None
) -> Choices:
    card, symbols = (_from_text(text, what, depth) if text else None for what, text in texts.items())
    shape_of(Among).check({"card": card, "symbols": symbols})
    return choose(workspace.library, workspace.recogniser, card, symbols, directed)


def _recognize_seen(workspace: Workspace, seen: FoundDrawings, among: Choices) -> dict[str, Any]:
    return seen.recognised(workspace.recogniser, among).of_video()


@router.post("/v1/count", response_model=schemas.CountOut, summary="How many fingers does each hand show?")
async def count(
    image: Annotated[UploadFile, File(description="JPEG, PNG, HEIC or WebP.")], pools: PoolsDep
) -> Response:
    """Boxes are in the pixels of the upright picture."""
    return json_reply({"hands": await pools.run(_count_hands, await read_picture(image))})


def _count_hands(picture: bytes) -> list[dict[str, Any]]:
    from ladon.vision.counting.fingers import count_fingers
    from ladon.vision.frames.pictures import decode_shrunk

    frame = decode_shrunk(picture, name="the image")
    hands = [hand.to_json() for hand in count_fingers(frame.image)]
    return [{**hand, "box": [round(edge / frame.scale) for edge in hand["box"]]} for hand in hands]


async def _text_of(part: object, what: str, limit: int) -> bytes | None:
    if isinstance(part, UploadedPart):  # As `curl -F card=@card.json` sends it.
        return await read_upload(part, what, limit)
    return None if part is None else str(part).encode(errors="replace")


def _from_text(raw: bytes, what: str, depth: int) -> object:
    """JSON, or a bare id. A file may come as an editor saved it: with a byte-order mark, or in UTF-16."""
    try:
        text = raw.decode(json.detect_encoding(raw)).strip()
    except UnicodeDecodeError:
        raise BadInput(f"{what} is not UTF-8 text") from None
    if not text.startswith(("{", "[", '"')):
        return text
    check_json(text.encode(), depth)
    return parse_json(text, what)
