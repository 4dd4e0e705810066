"""The routes behind the table screen: its cameras, and giving drawings for labelling."""

from dataclasses import asdict
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, File, Form, Request, UploadFile, WebSocket
from starlette.concurrency import run_in_threadpool

from ladon.labelling.collecting import queue_played
from ladon.rules.refusals import NotNow
from ladon.service.cameras.feed import Feed, serve_feed, serve_new_feed
from ladon.service.cameras.stream import unpack_frame
from ladon.service.http.bodies import check_json, parse_json, read_picture
from ladon.service.http.dependencies import GamesDep, HostDep, PlayerDep, WorkspaceDep, from_state, owner_only
from ladon.service.http.services import services_of
from ladon.service.http.sockets import first_message, refusing
from ladon.service.labelling.gesture_schemas import AddedOut
from ladon.service.palm import recordings, round_routes
from ladon.service.palm.played import played_drawings
from ladon.service.palm.practice import PracticeFeed
from ladon.service.palm.room import Rooms

RoomsDep = Annotated[Rooms, from_state("rooms")]
FeedName = Annotated[str, Form(max_length=64, description="Any name, the same for all of one camera's frames.")]
PostedWishes = Annotated[str, Form(max_length=2000, examples=['{"source": "page", "watching": true}'])]
PostedFrame = Annotated[UploadFile | None, File(description="A little-endian float64 of seconds, then a JPEG.")]

router = APIRouter(prefix="/v1", tags=["table"])
router.include_router(round_routes.router)
router.include_router(recordings.router)


@router.websocket("/games/{game_id}/camera")
async def game_camera(socket: WebSocket, game_id: str, games: GamesDep, rooms: RoomsDep) -> None:
    async with refusing(socket):
        hello = await first_message(socket)
        token = hello.pop("token", None)
        player = await run_in_threadpool(games.authorise, game_id, token if isinstance(token, str) else None)
        await serve_feed(socket, rooms.enter(socket, player), hello)


@router.post("/games/{game_id}/camera/frames", summary="Send a camera's frame without a WebSocket")
async def post_frame(
    request: Request,
    player: PlayerDep,
    rooms: RoomsDep,
    feed: FeedName,
    wishes: PostedWishes,
    frame: PostedFrame = None,
) -> dict[str, Any]:
    """For phones that refuse `wss://` on a self-signed certificate. The reply is the socket's report."""
    return await _take_posted(rooms.posted_feed((player, feed), partial(rooms.enter, request, player)), wishes, frame)


@router.post("/table/practice/frames", dependencies=[owner_only], summary="Send a practice frame without a WebSocket")
async def post_practice_frame(
    request: Request, rooms: RoomsDep, feed: FeedName, wishes: PostedWishes, frame: PostedFrame = None
) -> dict[str, Any]:
    """The same for the camera check and practice."""
    return await _take_posted(rooms.posted_feed(feed, partial(PracticeFeed, services_of(request))), wishes, frame)


async def _take_posted(camera: Feed[Any], wishes: str, frame: UploadFile | None) -> dict[str, Any]:
    check_json(wishes.encode(), camera.services.settings.limits.json_depth)
    camera.wish(parse_json(wishes, "wishes"))
    if frame is not None:
        await camera.take(partial(unpack_frame, await read_picture(frame)))
    return camera.report()


@router.websocket("/table/practice", dependencies=[owner_only])
async def practice_camera(socket: WebSocket) -> None:
    await serve_new_feed(socket, PracticeFeed)


@router.post("/games/{game_id}/gestures", dependencies=[owner_only], summary="Queue a round's drawings for labelling")
def queue_round(host: HostDep, games: GamesDep, workspace: WorkspaceDep, rooms: RoomsDep) -> AddedOut:
    """At the reveal, with the table's consent. They wait unconfirmed, and sending them twice adds nothing."""
    view = games.view(host)
    if not view.get("attempts"):
        raise NotNow("not_revealed", "a round's drawings can be queued only once they are revealed")
    room = rooms.by_game.get(host.game_id)
    queued = queue_played(workspace, played_drawings(host.game_id, view, room.tracks if room else {}))
    return AddedOut(**asdict(queued))
