"""What a route can ask for. The getters are ``async`` so that FastAPI does not spend a thread on each."""

from operator import attrgetter
from typing import Annotated, Any

from fastapi import Depends, Path
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from starlette.convertors import StringConvertor, register_url_convertor
from starlette.requests import HTTPConnection

from ladon.datasets.cards.library import ANYONE
from ladon.referee.running_games import Games
from ladon.referee.workspace import Workspace
from ladon.service.http.access import Role, require
from ladon.service.http.problems import Problem
from ladon.service.pools import Pools
from ladon.service.settings import Settings
from ladon.store.tokens import Player


def role_of(connection: HTTPConnection) -> Role:
    return Role(connection.scope["ladon.role"])


async def _caller(connection: HTTPConnection) -> str | None:
    """Whose it is, for what a caller saves: ``key:NAME``, ``ANYONE`` with no key, or None for the owner."""
    return None if role_of(connection) == Role.OWNER else str(connection.scope["ladon.caller"] or ANYONE)


def from_state(name: str) -> Any:
    """A dependency on something that the running app holds, by its dotted name in ``app.state``."""

    async def get(connection: HTTPConnection) -> Any:
        return attrgetter(name)(connection.app.state)

    return Depends(get)


CallerDep = Annotated[str | None, Depends(_caller)]
SettingsDep = Annotated[Settings, from_state("services.settings")]
WorkspaceDep = Annotated[Workspace, from_state("services.workspace")]
GamesDep = Annotated[Games, from_state("services.games")]
PoolsDep = Annotated[Pools, from_state("services.pools")]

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


def id_in_path(kind: str, pattern: str) -> Any:
    """Has ``{name:KIND}`` in a route match ids alone, so that a path such as ``/import`` is never taken for one."""
    convertor = StringConvertor()
    convertor.regex = pattern  # type: ignore[misc]
    register_url_convertor(kind, convertor)
    return Path(description=f"A {kind}'s `id`.", pattern=f"^{pattern}$")
