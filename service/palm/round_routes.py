"""Looking back at the revealed rounds of a game."""

from typing import Annotated

from fastapi import APIRouter, Depends, Path, Request, Response
from starlette.concurrency import run_in_threadpool

from ladon.referee.past_rounds import PastRound, ScoreSheet, past_round, score_sheet
from ladon.service.http.access import Role
from ladon.service.http.dependencies import GameId, GamesDep, PoolsDep, TokenDep, role_of
from ladon.service.http.schemas import gives_file, json_reply
from ladon.service.http.typed_schemas import shape

RoundNumber = Annotated[int, Path(description="From 1.")]


def _player_or_owner(request: Request, game_id: GameId, token: TokenDep, games: GamesDep) -> None:
    if role_of(request) != Role.OWNER:
        games.authorise(game_id, token)


router = APIRouter(prefix="/games/{game_id}/rounds", dependencies=[Depends(_player_or_owner)])


@router.get("", response_model=shape(ScoreSheet), summary="See a game's score table")
def list_rounds(game_id: GameId, games: GamesDep) -> Response:
    """With any of the game's tokens, or as the owner with none."""
    return json_reply(score_sheet(games.archive, game_id))


@router.get("/{number}.png", summary="See a revealed round as a picture", **gives_file("image/png"))
async def round_png(game_id: GameId, number: RoundNumber, games: GamesDep, pools: PoolsDep) -> Response:
    played = await run_in_threadpool(past_round, games.archive, game_id, number)
    return Response(await pools.run(_paint, played), media_type="image/png")


def _paint(played: PastRound) -> bytes:
    from ladon.referee.round_picture import round_picture

    return round_picture(played)


@router.get("/{number}", response_model=shape(PastRound), summary="See a revealed round")
def view_round(game_id: GameId, number: RoundNumber, games: GamesDep) -> Response:
    """Its card, drawings, answers and verdict, as the table left them."""
    return json_reply(past_round(games.archive, game_id, number))
