"""The symbols that the labelling page prompts with, and all the routes behind it as one router."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated

from fastapi import APIRouter, FastAPI, Query, Response
from sqlalchemy.exc import SQLAlchemyError

from ladon.datasets.cards.card_limits import accept_symbol
from ladon.datasets.gestures.formats.records import require_name
from ladon.labelling.maintenance import tidy_up
from ladon.service.http.dependencies import WorkspaceDep, owner_only
from ladon.service.http.schemas import SymbolOut, json_reply
from ladon.service.labelling import (
    file_routes,
    gesture_routes,
    jobs,
    recording,
    sitting_camera,
    sitting_routes,
    training_routes,
)
from ladon.service.labelling.gesture_schemas import NewSymbolIn
from ladon.store.database import cause

log = logging.getLogger("ladon.service")


@asynccontextmanager
async def _tidying(app: FastAPI) -> AsyncIterator[None]:
    """Beside the first requests: no game waits for it."""

    def tidy() -> None:
        try:
            tidy_up(app.state.services.workspace)
        except (OSError, SQLAlchemyError) as error:
            log.warning("what an interrupted import left stays until the next start", extra={"cause": cause(error)})

    tidying = asyncio.create_task(asyncio.to_thread(tidy))
    try:
        yield
    finally:
        await tidying


router = APIRouter(lifespan=_tidying)
for part in (gesture_routes, recording, file_routes, sitting_routes, sitting_camera, training_routes, jobs):
    router.include_router(part.router)


@router.get("/v1/symbols", summary="List every named symbol", tags=["cards"], response_model=list[SymbolOut])
def list_symbols(workspace: WorkspaceDep) -> Response:
    return json_reply([symbol.to_json() for symbol in workspace.library.symbols()])


@router.post(
    "/v1/symbols",
    summary="Put a new symbol into a deck of your own",
    tags=["cards"],
    dependencies=[owner_only],
    status_code=201,
    response_model=SymbolOut,
)
def add_symbol(given: NewSymbolIn, workspace: WorkspaceDep) -> Response:
    """It comes back under its full name, `deck/name`. A symbol of that name is redrawn, if `replace`."""
    name = require_name(given.name, "name")
    require_name(f"{given.deck}/{name}", "deck/name")
    symbol = accept_symbol({"name": name, "strokes": given.strokes})
    return json_reply(workspace.library.add_symbol(given.deck, symbol, given.replace).to_json(), 201)


@router.delete(
    "/v1/symbols",
    summary="Take a symbol out of a deck of your own",
    tags=["cards"],
    dependencies=[owner_only],
    status_code=204,
)
def remove_symbol(name: Annotated[str, Query(description="In full: `deck/name`.")], workspace: WorkspaceDep) -> None:
    """The cards that show it go too. Its gestures stay."""
    workspace.library.remove_symbol(require_name(name, "name"))
