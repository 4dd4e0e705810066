"""The service, put together."""

from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, closing
from importlib import metadata

from fastapi import APIRouter, FastAPI
from fastapi_offline import FastAPIOffline

from ladon.referee.games import Games
from ladon.referee.workspace import Workspace
from ladon.service import cards, games, monitoring, recognition, slap, stream
from ladon.service.access import AllowedSites, Gate
from ladon.service.bodies import BodyLimits
from ladon.service.dependencies import Services
from ladon.service.labelling import page as labelling
from ladon.service.openapi import DESCRIPTION, document_shared_parts
from ladon.service.pools import VisionPool, move_threads
from ladon.service.problems import answer_with_problems
from ladon.service.settings import Settings
from ladon.service.table import routes as table
from ladon.service.table import seating
from ladon.service.table.pages import add_pages
from ladon.store.keys import Keys

ROUTERS: list[APIRouter] = [
    recognition.router,
    stream.router,
    games.router,
    cards.router,
    labelling.router,
    table.router,
    seating.router,
    slap.router,
    monitoring.router,
]

# FastAPI can export to OpenTelemetry, and an environment variable is enough to start it. Nothing leaves this machine.
_NO_TELEMETRY = {"tracing": False, "metrics": False, "logs": False, "operation_spans": False, "auto_configure": False}


def create_app(settings: Settings, workspace: Workspace | None = None) -> FastAPI:
    """The ASGI app. It closes its workspace, the one given or else the one that ``settings`` name, when it stops."""

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        with ExitStack() as stack:
            opened = stack.enter_context(workspace or Workspace(settings.data_dir, settings.db_url))
            running = stack.enter_context(closing(Games(opened)))
            vision = stack.enter_context(closing(VisionPool(settings.limits)))
            movers = stack.enter_context(move_threads(opened.database))
            app.state.services = Services(settings, opened, running, Keys(opened.database), vision, movers)
            yield

    app: FastAPI = FastAPIOffline(
        title="Ladon",
        version=metadata.version("ladon-referee"),
        description=DESCRIPTION,
        lifespan=lifespan,
        redoc_url=None,  # ReDoc fetches its logo from the internet.
        swagger_ui_parameters={"validatorUrl": None},
        generate_unique_id_function=lambda route: route.name,
        strict_content_type=False,  # The gate keeps other sites out, so JSON with no Content-Type is harmless.
        telemetry=_NO_TELEMETRY,
    )
    for router in ROUTERS:
        app.include_router(router)
    add_pages(app)
    answer_with_problems(app)
    document_shared_parts(app)
    _add_middleware(app, settings)
    return app


def _add_middleware(app: FastAPI, settings: Settings) -> None:
    """Innermost first."""
    app.add_middleware(BodyLimits, limits=settings.limits)
    app.add_middleware(Gate, settings=settings)
    if settings.origins:
        app.add_middleware(
            AllowedSites,
            allow_origins=settings.origins,
            allow_methods=["*"],
            allow_headers=["Authorization", "Content-Type", "Idempotency-Key", "Prefer", "X-API-Key"],
            expose_headers=["Location", "Retry-After"],
        )
    app.state.metrics = monitoring.Metrics()
    app.add_middleware(monitoring.Recorder, metrics=app.state.metrics)
