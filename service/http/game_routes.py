"""The routes of a game, the same for every kind of game."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Body, Header, Query, Request, Response, WebSocket
from pydantic_core import to_json
from starlette.concurrency import run_in_threadpool

from ladon.datasets.errors import BadInput
from ladon.rules.engine import Json
from ladon.rules.match import Match
from ladon.rules.refusals import NotYours
from ladon.service.http import game_schemas as schemas
from ladon.service.http.access import Role
from ladon.service.http.dependencies import GameId, GamesDep, HostDep, TokenDep, owner_only, role_of
from ladon.service.http.problems import Problem
from ladon.service.http.schemas import described_as, json_reply
from ladon.service.http.services import services_of
from ladon.service.http.socket_schemas import GameOpening
from ladon.service.http.sockets import first_message, receive, refusing, until_one_ends
from ladon.service.http.unknown_fields import shape_of
from ladon.store.game_log import NewGame

LONGEST_PAGE = 100
UNSENT_VIEWS = 64
"""How far a slow socket may fall behind. Past that it misses the oldest, which is safe: each View is whole."""

router = APIRouter(prefix="/v1/games", tags=["games"])

NewGameBody = Annotated[object, described_as(schemas.NewGame), Body(openapi_examples=schemas.NEW_GAME_EXAMPLES)]
RematchBody = Annotated[object, described_as(schemas.Rematch), Body(examples=[{"game": "smileys"}])]
MoveBody = Annotated[object, described_as(schemas.Move), Body(openapi_examples=schemas.MOVE_EXAMPLES)]
RetryKey = Annotated[
    str | None,
    Header(
        alias="Idempotency-Key",
        description="Any text, new for each move. A repeat applies nothing, and gives the first reply again."
        " With a different move it is refused.",
    ),
]
Prefer = Annotated[
    str | None,
    Header(description="`return=minimal` withholds the View, for a shared screen that moves on a player's behalf."),
]


@router.post("", status_code=201, response_model=schemas.GameCreated, summary="Start a game")
async def create_game(request: NewGameBody, games: GamesDep) -> Response:
    """Give each seat's token to its player, and the host's to the table screen."""
    return _with_tokens(*await run_in_threadpool(games.create, request))


@router.get("", response_model=schemas.GamesPage, dependencies=[owner_only], summary="List the games")
def list_games(
    games: GamesDep,
    limit: Annotated[int, Query(ge=1, le=LONGEST_PAGE)] = 20,
    after: Annotated[str | None, Query(description="The `next` of the page before.")] = None,
) -> Response:
    """The newest first."""
    listed, following = games.archive.page(limit, after)
    return json_reply({"games": listed, "next": following})


@router.post(
    "/{game_id}/tokens",
    status_code=201,
    response_model=schemas.GameCreated,
    dependencies=[owner_only],
    summary="Take a game up again",
)
def reissue_tokens(game_id: GameId, games: GamesDep) -> Response:
    """New tokens for the host and every seat. The earlier ones keep working, so phones stay seated."""
    return _with_tokens(*games.reissue(game_id))


@router.post(
    "/{game_id}/rematch",
    status_code=201,
    response_model=schemas.NextGameOut,
    responses={200: {"model": schemas.NextGameOut, "description": "The table had already moved on, to this game."}},
    summary="Start the table's next game",
)
def rematch(host: HostDep, games: GamesDep, request: RematchBody = None) -> Response:
    """This game ends, and its tokens work in the next. Whatever the body leaves out stays as it was."""
    new = games.rematch(host.game_id, {} if request is None else request)
    seats = [
        {"name": name, "was": was, "token": new.tokens.get(seat)}
        for seat, (name, was) in enumerate(zip(new.match.players, new.seats, strict=True))
    ]
    reply = {"id": new.id, "game": new.match.game, "seats": seats}
    return json_reply(reply, 201 if new.is_new else 200, Location=f"{router.prefix}/{new.id}")


@router.delete("/{game_id}", status_code=204, summary="Delete a game")
def delete_game(request: Request, game_id: GameId, token: TokenDep, games: GamesDep) -> None:
    """For the owner, or with the host's token. Its names and drawings go with it."""
    as_owner = role_of(request) == Role.OWNER and not (token and games.holder(token))
    if not as_owner and games.authorise(game_id, token).seat is not None:
        raise NotYours("host_only", "only the host or the owner may delete a game")
    games.delete(game_id)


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
    services = services_of(request)
    view = await asyncio.get_running_loop().run_in_executor(
        services.pools.movers, lambda: services.games.move(services.games.authorise(game_id, token), move, retry_key)
    )
    if prefer and "return=minimal" in prefer.lower():
        return Response(status_code=204, headers={"Preference-Applied": "return=minimal"})
    return json_reply(view)


@router.websocket("/{game_id}/live")
async def follow_game(socket: WebSocket, game_id: str, games: GamesDep) -> None:
    """Takes ``{"token"}``, and sends the View now and at each change, until the game or the token is gone."""
    loop = asyncio.get_running_loop()
    views: asyncio.Queue[Json | BadInput] = asyncio.Queue(UNSENT_VIEWS)

    def queue(view: Json | BadInput) -> None:
        if views.full():
            views.get_nowait()
        views.put_nowait(view)

    def show(view: Json | BadInput) -> None:
        loop.call_soon_threadsafe(queue, view)

    async def send_views() -> None:
        while not isinstance(view := await views.get(), BadInput):
            await socket.send_text(to_json(view).decode())
        raise view

    async def answer_pings() -> None:
        while True:
            await receive(socket)

    async with refusing(socket):
        opening = await first_message(socket)
        token = opening.get("token")
        if not isinstance(token, str):
            raise Problem(401, 'the first message must be {"token": "one of the game\'s tokens"}')
        shape_of(GameOpening).check(opening)
        unsubscribe = await run_in_threadpool(lambda: games.subscribe(games.authorise(game_id, token), show, end=show))
        try:
            await until_one_ends(send_views(), answer_pings())
        finally:
            unsubscribe()


def _with_tokens(new: NewGame, match: Match) -> Response:
    seats = [{"name": name, "token": token} for name, token in zip(match.players, new.seat_tokens, strict=True)]
    reply = {"id": new.id, "host_token": new.host_token, "seats": seats}
    return json_reply(reply, 201, Location=f"{router.prefix}/{new.id}")
