"""What a route can ask for. The getters are ``async`` so that FastAPI does not spend a thread on each."""

from typing import Annotated

from fastapi import Depends, Path
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from starlette.requests import HTTPConnection

from ladon.referee.running_games import Games, Player
from ladon.referee.workspace import Workspace
from ladon.service.http.access import Role, require
from ladon.service.http.problems import Problem
from ladon.service.http.services import services_of
from ladon.service.pools import VisionPool
from ladon.service.settings import Settings


def role_of(connection: HTTPConnection) -> Role:
    return Role(connection.scope["ladon.role"])


def caller_of(connection: HTTPConnection) -> str | None:
    """Whose it is, for what a caller saves: ``key:NAME`` or ``site:ORIGIN``, or None for the owner."""
    return None if role_of(connection) == Role.OWNER else str(connection.scope["ladon.caller"])


async def _caller(connection: HTTPConnection) -> str | None:
    return caller_of(connection)


async def _settings(connection: HTTPConnection) -> Settings:
    return services_of(connection).settings


async def _workspace(connection: HTTPConnection) -> Workspace:
    return services_of(connection).workspace


async def _games(connection: HTTPConnection) -> Games:
    return services_of(connection).games


async def _vision(connection: HTTPConnection) -> VisionPool:
    return services_of(connection).vision


CallerDep = Annotated[str | None, Depends(_caller)]
SettingsDep = Annotated[Settings, Depends(_settings)]
WorkspaceDep = Annotated[Workspace, Depends(_workspace)]
GamesDep = Annotated[Games, Depends(_games)]
VisionDep = Annotated[VisionPool, Depends(_vision)]

_bearer = HTTPBearer(
    scheme_name="gameToken", description="A seat's token or the host's, from `POST /v1/games`.", auto_error=False
)


async def _token(credentials: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]) -> str | None:
    return credentials.credentials if credentials else None


GameId = Annotated[str, Path(description="The `id` from `POST /v1/games`.")]
TokenDep = Annotated[str | None, Depends(_token)]


def _player(game_id: GameId, token: TokenDep, games: GamesDep) -> Player:
    return games.authorise(game_id, token)


PlayerDep = Annotated[Player, Depends(_player)]


async def _host(player: PlayerDep) -> Player:
    if player.seat is not None:
        raise Problem(403, "this needs the host's token")
    return player


HostDep = Annotated[Player, Depends(_host)]


async def _owner(connection: HTTPConnection) -> None:
    require(role_of(connection), Role.OWNER)


owner_only = Depends(_owner)
