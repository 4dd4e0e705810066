"""The routes behind the table screen: what the service offers, its cameras, and giving drawings for labelling."""

import asyncio
import json
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import asdict
from functools import partial
from typing import Annotated, Any
from weakref import WeakValueDictionary

from fastapi import APIRouter, FastAPI, File, Form, Request, UploadFile, WebSocket
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection

from ladon.labelling.collecting import queue_played
from ladon.rules.palm.state import ROUNDS
from ladon.rules.refusals import NotNow
from ladon.service.cameras.feed import Feed, serve_feed, serve_new_feed
from ladon.service.cameras.stream import unpack_frame
from ladon.service.http.access import Role
from ladon.service.http.bodies import check_json, read_picture
from ladon.service.http.dependencies import (
    GamesDep,
    HostDep,
    PlayerDep,
    SettingsDep,
    WorkspaceDep,
    from_state,
    owner_only,
    role_of,
)
from ladon.service.http.problems import Problem
from ladon.service.http.services import services_of
from ladon.service.http.sockets import first_message, refusing
from ladon.service.labelling.gesture_schemas import AddedOut
from ladon.service.palm import recordings, round_routes
from ladon.service.palm.played import played_drawings
from ladon.service.palm.practice import PracticeFeed
from ladon.service.palm.room import GameFeed, Room
from ladon.store.tokens import Player

POSTED_FEED_SECONDS = 30
"""A feed that comes by POST has no socket to close, so it ends after this long a silence."""


class Rooms:
    """Each game's room, which lasts while any feed is in it."""

    def __init__(self) -> None:
        self.by_game: WeakValueDictionary[str, Room] = WeakValueDictionary()
        self._posted: dict[object, tuple[Feed[Any], asyncio.TimerHandle]] = {}

    def enter(self, connection: HTTPConnection, player: Player) -> GameFeed:
        room = self.by_game.setdefault(player.game_id, Room())
        feed = GameFeed(services_of(connection), room, player, is_owner=role_of(connection) == Role.OWNER)
        room.enter(feed)
        return feed

    def posted_feed(self, key: object, make: Callable[[], Feed[Any]]) -> Feed[Any]:
        if key in self._posted:
            feed, ending = self._posted[key]
            ending.cancel()
        else:
            feed = make()
        self._posted[key] = feed, asyncio.get_running_loop().call_later(POSTED_FEED_SECONDS, self._end, key)
        return feed

    def _end(self, key: object) -> None:
        feed, _ = self._posted.pop(key)
        if isinstance(feed, GameFeed):
            feed.room.leave(feed)


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    app.state.rooms, app.state.recordings = Rooms(), {}
    yield


RoomsDep = Annotated[Rooms, from_state("rooms")]
FeedName = Annotated[str, Form(max_length=64, description="Any name, the same for all of one camera's frames.")]
PostedWishes = Annotated[str, Form(max_length=2000, examples=['{"source": "page", "watching": true}'])]
PostedFrame = Annotated[UploadFile | None, File(description="A little-endian float64 of seconds, then a JPEG.")]

router = APIRouter(prefix="/v1", tags=["table"], lifespan=_lifespan)
router.include_router(round_routes.router)
router.include_router(recordings.router)


class Offers(BaseModel):
    lan: bool = Field(description="Phones can reach this server.")
    camera: bool = Field(description="The server has a camera of its own, and this caller may use it.")
    owner: bool = Field(description="This caller may practise, keep clips and give drawings for labelling.")
    levels: list[str] = Field(description="Those with enough cards for a full game.", examples=[["blue", "green"]])


@router.get("/table", summary="See what a table can use here")
def table_offers(request: Request, settings: SettingsDep, workspace: WorkspaceDep) -> Offers:
    is_owner = role_of(request) == Role.OWNER
    cards = Counter(card.level for card in workspace.library.cards())
    levels = [level for level in workspace.library.levels() if cards[level] >= ROUNDS]
    return Offers(lan=settings.lan, camera=is_owner and settings.camera is not None, owner=is_owner, levels=levels)


@router.websocket("/games/{game_id}/camera")
async def game_camera(socket: WebSocket, game_id: str, games: GamesDep, rooms: RoomsDep) -> None:
    async with refusing(socket):
        hello = await first_message(socket)
        token = hello.pop("token", None)
        player = await run_in_threadpool(games.authorise, game_id, token if isinstance(token, str) else None)
        feed = rooms.enter(socket, player)
        try:
            feed.wish(hello)
            await serve_feed(socket, feed)
        finally:
            feed.room.leave(feed)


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
    try:
        wished = json.loads(wishes)
    except ValueError as error:
        raise Problem(422, f"wishes is not JSON: {error}") from None
    camera.wish(wished)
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
