"""What one running app holds, as ``app.state.services``."""

from dataclasses import dataclass

from starlette.requests import HTTPConnection

from ladon.referee.running_games import Games
from ladon.referee.workspace import Workspace
from ladon.service.pools import Pools
from ladon.service.settings import Settings
from ladon.store.keys import Keys


@dataclass(frozen=True)
class Services:
    settings: Settings
    workspace: Workspace
    games: Games
    keys: Keys
    pools: Pools


def services_of(connection: HTTPConnection) -> Services:
    services: Services = connection.app.state.services
    return services
