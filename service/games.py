"""The routes of a game, the same for every kind of game."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Body, Header, Request, Response, WebSocket
from pydantic_core import to_json
from starlette.concurrency import run_in_threadpool

from ladon.rules.engine import Json
from ladon.service import game_schemas as schemas
from ladon.service.dependencies import GameId, GamesDep, TokenDep, services_of
from ladon.service.problems import Problem, refuse_if_not_json
from ladon.service.schemas import described_as, json_reply
from ladon.service.sockets import first_message, receive, refusing, until_one_ends

UNSENT_VIEWS = 64
"""How far a slow socket may fall behind. Past that it misses the oldest, which is safe: each View is whole."""

router = APIRouter(prefix="/v1/games", tags=["games"])

NewGameBody = Annotated[
    object,
    described_as(schemas.NewLadonGame | schemas.NewSmileysGame),
    Body(openapi_examples=schemas.NEW_GAME_EXAMPLES),
]
MoveBody = Annotated[object, described_as(schemas.Move), Body(openapi_examples=schemas.MOVE_EXAMPLES)]
RetryKey = Annotated[
    str | None,
    Header(
        alias="Idempotency-Key",
        description="Any text, new for each move. A repeat applies nothing, and gives the first reply again.",
    ),
]
Prefer = Annotated[
    str | None,
    Header(description="`return=minimal` withholds the View, for a shared screen that moves on a player's behalf."),
]


@router.post("", status_code=201, response_model=schemas.GameCreated, summary="Start a game")
async def create_game(request: NewGameBody, games: GamesDep) -> Response:
    """Give each seat's token to its player, and the host's to the table screen."""
    refuse_if_not_json(request)
    new, match = await run_in_threadpool(games.create, request)
    seats = [{"name": name, "token": token} for name, token in zip(match.players, new.seat_tokens, strict=True)]
    reply = json_reply({"id": new.id, "host_token": new.host_token, "seats": seats}, 201)
    reply.headers["Location"] = f"{router.prefix}/{new.id}"
    return reply


@router.get("/{game_id}", response_model=schemas.View, summary="See a game")
async def view_game(game_id: GameId, token: TokenDep, games: GamesDep) -> Response:
    """All that this token may know. `WS /v1/games/{game_id}/live` sends the same View at each change."""
    return json_reply(await run_in_threadpool(lambda: games.view(games.authorise(game_id, token))))


@router.post(
    "/{game_id}/moves",
    response_model=schemas.View,
    summary="Make a move",
    responses={204: {"description": "Made, and `Prefer: return=minimal` asked for no View."}},
)
async def make_move(
    request: Request,
    game_id: GameId,
    move: MoveBody,
    token: TokenDep,
    retry_key: RetryKey = None,
    prefer: Prefer = None,
) -> Response:
    """The move is stored before the new View is sent. A refused move changes nothing."""
    refuse_if_not_json(move)
    services = services_of(request)
    view = await asyncio.get_running_loop().run_in_executor(
        services.movers, lambda: services.games.move(services.games.authorise(game_id, token), move, retry_key)
    )
    if prefer and "return=minimal" in prefer.lower():
        return Response(status_code=204, headers={"Preference-Applied": "return=minimal"})
    return json_reply(view)


@router.websocket("/{game_id}/live")
async def follow_game(socket: WebSocket, game_id: str, games: GamesDep) -> None:
    """Takes ``{"token"}``, and sends the View now and at each change."""
    loop = asyncio.get_running_loop()
    views: asyncio.Queue[Json] = asyncio.Queue(UNSENT_VIEWS)

    def queue(view: Json) -> None:
        if views.full():
            views.get_nowait()
        views.put_nowait(view)

    def show(view: Json) -> None:
        loop.call_soon_threadsafe(queue, view)

    async def send_views() -> None:
        while True:
            await socket.send_text(to_json(await views.get()).decode())

    async def answer_pings() -> None:
        while True:
            await receive(socket)

    async with refusing(socket):
        token = (await first_message(socket)).get("token")
        if not isinstance(token, str):
            raise Problem(401, 'the first message must be {"token": "one of the game\'s tokens"}')
        unsubscribe = await run_in_threadpool(lambda: games.subscribe(games.authorise(game_id, token), show))
        try:
            await until_one_ends(send_views(), answer_pings())
        finally:
            unsubscribe()
