"""The service, put together."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, closing
from importlib import metadata

from fastapi import Depends, FastAPI
from fastapi_offline import FastAPIOffline

from ladon.referee.running_games import Games
from ladon.referee.workspace import Workspace
from ladon.service.cameras import stream
from ladon.service.housekeeping import housekeeping
from ladon.service.http import card_routes, game_routes, monitoring, recognition_routes, seating
from ladon.service.http.access import AccessControl, AllowedSites
from ladon.service.http.bodies import BodyLimits
from ladon.service.http.openapi import DESCRIPTION, document_shared_parts
from ladon.service.http.pages import add_pages
from ladon.service.http.problems import answer_with_problems
from ladon.service.http.services import Services
from ladon.service.http.unknown_fields import refuse_unknown_fields
from ladon.service.labelling import file_routes, gesture_routes, jobs, sitting_routes, symbol_routes, training_routes
from ladon.service.palm import table_routes
from ladon.service.palm.room import Rooms
from ladon.service.pools import Pools
from ladon.service.settings import Settings
from ladon.service.smileys import slap_routes
from ladon.store.keys import Keys, link_key

_GENERAL = (recognition_routes, stream, game_routes, card_routes, seating, monitoring)
_LABELLING = (symbol_routes, gesture_routes, file_routes, sitting_routes, training_routes, jobs)
_GAMES = (table_routes, slap_routes)

# FastAPI can export to OpenTelemetry, and an environment variable is enough to start it. Nothing leaves this machine.
_NO_TELEMETRY = {"tracing": False, "metrics": False, "logs": False, "operation_spans": False, "auto_configure": False}


def create_app(settings: Settings, workspace: Workspace | None = None) -> FastAPI:
    """The ASGI app. It closes its workspace, the one given or else the one that ``settings`` name, when it stops."""

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            opened = stack.enter_context(workspace or Workspace(settings.data_dir, settings.db_url))
            opened.database.patience = settings.limits.database_seconds or None
            running = stack.enter_context(closing(Games(opened)))
            pools = stack.enter_context(closing(Pools(settings.limits, opened.database)))
            keys = Keys(opened.database, link_key(opened.data_dir))
            app.state.services = Services(settings, opened, running, keys, pools)
            app.state.jobs, app.state.rooms, app.state.recordings = jobs.Jobs(), Rooms(), {}
            stack.push_async_callback(app.state.jobs.close)
            with housekeeping(app.state.services):
                yield

    app: FastAPI = FastAPIOffline(
        title="Ladon",
        version=metadata.version("ladon-referee"),
        description=DESCRIPTION,
        lifespan=lifespan,
        dependencies=[Depends(refuse_unknown_fields)],
        redoc_url=None,  # ReDoc fetches its logo from the internet.
        swagger_ui_parameters={"validatorUrl": None},
        generate_unique_id_function=lambda route: route.name,
        strict_content_type=False,  # Access control keeps other sites out, so JSON with no Content-Type is harmless.
        telemetry=_NO_TELEMETRY,
    )
    for routes in (*_GENERAL, *_LABELLING, *_GAMES):
        app.include_router(routes.router)
    answer_with_problems(app)
    add_pages(app)
    document_shared_parts(app)
    _add_guards(app, settings)
    return app


def _add_guards(app: FastAPI, settings: Settings) -> None:
    """Innermost first."""
    app.add_middleware(BodyLimits, limits=settings.limits)
    app.add_middleware(AccessControl, settings=settings)
    if settings.origins:
        app.add_middleware(
            AllowedSites,
            allow_origins=settings.origins,
            allow_methods=["*"],
            allow_headers=["Authorization", "Content-Type", "Idempotency-Key", "Prefer", "X-API-Key"],
            expose_headers=["Location", "Retry-After"],
        )
    app.state.metrics = monitoring.Metrics()
    app.add_middleware(monitoring.RequestLogger, metrics=app.state.metrics)
