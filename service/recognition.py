"""Recognition with no game: strokes, a video, or fingers in a picture."""

import json
from collections.abc import Callable, Coroutine
from typing import Annotated, Any

from fastapi import APIRouter, File, Form, Request, Response, UploadFile
from fastapi.routing import APIRoute
from pydantic import BaseModel, Field
from starlette.datastructures import UploadFile as UploadedPart

from ladon.datasets.cards import Card
from ladon.datasets.errors import BadInput
from ladon.datasets.library import CardLibrary
from ladon.datasets.strokes import parse_strokes
from ladon.models.recognition import Recognition
from ladon.service.bodies import check_json, read_picture, read_upload
from ladon.service.dependencies import services_of
from ladon.service.schemas import (
    EXAMPLE_CARD,
    EXAMPLE_STROKES,
    CardField,
    RecognitionOut,
    StrokesShape,
    described_as,
    json_reply,
)
from ladon.vision.drawing import Surface
from ladon.vision.limits import Limits

router = APIRouter(tags=["recognition"])


class StrokesToRecognize(
    BaseModel, json_schema_extra={"examples": [{"card": EXAMPLE_CARD, "strokes": EXAMPLE_STROKES}]}
):
    card: CardField
    strokes: Annotated[object, described_as(StrokesShape)]


class VideoRecognitionOut(RecognitionOut):
    drawings: int = Field(description="How many drawings the video held. The longest is the one recognised.")


class CountedHandOut(BaseModel):
    fingers: int = Field(ge=0, le=5, examples=[3])
    box: list[int] = Field(min_length=4, max_length=4, description="x0, y0, x1, y1", examples=[[120, 80, 310, 360]])


class CountOut(BaseModel):
    hands: list[CountedHandOut] = Field(description="Largest first.")


@router.post("/v1/recognize", response_model=RecognitionOut, summary="Which of five symbols is this drawing?")
async def recognize(drawing: StrokesToRecognize, request: Request) -> Response:
    """The symbols can be any five: the matcher need not have seen them."""
    services = services_of(request)

    def work() -> Response:
        card = services.workspace.library.resolve(drawing.card)
        return json_reply(services.workspace.recogniser.recognize(card, parse_strokes(drawing.strokes)).to_json())

    return await services.vision.drawings.run(work)


class RefusesEarly(APIRoute):
    """FastAPI reads a whole upload before the endpoint runs. When there is no room, we say so first."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def check_and_handle(request: Request) -> Response:
            services_of(request).vision.videos.refuse_if_full()
            return await handle(request)

        return check_and_handle


_uploads = APIRouter(route_class=RefusesEarly)


@_uploads.post(
    "/v1/recognize/video", response_model=VideoRecognitionOut, summary="Which symbol is drawn in this video?"
)
async def recognize_video(
    request: Request,
    video: Annotated[UploadFile, File(description="MP4, MOV, WebM, MKV, AVI and the like.")],
    card: Annotated[
        object, described_as(str), Form(description="A card's id, or the card as JSON text.", examples=["blue-07"])
    ],
    surface: Annotated[Surface, Form(description="With `air` the path is the fingertip's in the picture.")] = "palm",
    mirror: Annotated[bool, Form(description="The video is mirrored, as a selfie camera's often is.")] = False,
) -> Response:
    """A video in which nothing is drawn gives `symbol: null`, and `reason` says what was wrong with the view."""
    services = services_of(request)
    limits = Limits(seconds=services.settings.limits.video_seconds)
    if isinstance(card, UploadedPart):  # As `curl -F card=@card.json` sends it.
        card_text = await read_upload(card, "the card", services.settings.limits.json_bytes)
    else:
        card_text = str(card).encode(errors="replace")

    def work() -> Response:
        chosen = card_from_text(card_text, services.workspace.library, services.settings.limits.json_depth)
        seen = services.vision.video_workers.watch(video.file, limits, surface, mirror)
        recogniser = services.workspace.recogniser
        if seen.longest is None:
            found = Recognition.nothing(recogniser.matcher.version, seen.why_nothing)
        else:
            found = recogniser.recognize_drawing(chosen, seen.longest)
        return json_reply({**found.to_json(), "drawings": seen.drawings})

    return await services.vision.run_long(work)


router.include_router(_uploads)


@router.post("/v1/count", response_model=CountOut, summary="How many fingers does each hand show?")
async def count(
    request: Request, image: Annotated[UploadFile, File(description="JPEG, PNG, HEIC or WebP.")]
) -> Response:
    """Boxes are in the pixels of the upright picture."""
    return json_reply({"hands": await services_of(request).vision.run(_count_hands, await read_picture(image))})


def _count_hands(picture: bytes) -> list[dict[str, Any]]:
    from ladon.vision.counting import count_fingers
    from ladon.vision.pictures import decode_picture

    return [hand.to_json() for hand in count_fingers(decode_picture(picture, name="the image"))]


def card_from_text(raw: bytes, library: CardLibrary, depth: int) -> Card:
    """A card file may come as an editor saved it: with a byte-order mark, or in UTF-16."""
    try:
        text = raw.decode(json.detect_encoding(raw)).strip()
    except UnicodeDecodeError:
        raise BadInput("the card is not UTF-8 text") from None
    if not text.startswith(("{", "[", '"')):
        return library.get(text)
    check_json(text.encode(), depth)
    try:
        value = json.loads(text)
    except ValueError as error:
        raise BadInput(f"the card is not valid JSON: {error}") from None
    return library.resolve(value)
