"""The labelling page, the symbols that it prompts with, and all the routes behind it as one router."""

from fastapi import APIRouter, Response

from ladon.datasets.cards import parse_symbol
from ladon.datasets.exchange.records import require_name
from ladon.service.dependencies import WorkspaceDep, owner_only
from ladon.service.labelling import camera, files, gestures, jobs, training
from ladon.service.labelling.schemas import NewSymbolIn
from ladon.service.schemas import SymbolOut, json_reply
from ladon.service.table.pages import page

router = APIRouter()
for part in (gestures, camera, files, training, jobs):
    router.include_router(part.router)


@router.get("/label", include_in_schema=False)
async def labelling_page() -> Response:
    return page("label/index.html")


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
    """It comes back under its full name, `deck/name`. A symbol of that name is redrawn."""
    name = require_name(given.name, "name")
    require_name(f"{given.deck}/{name}", "deck/name")
    symbol = parse_symbol({"name": name, "strokes": given.strokes})
    return json_reply(workspace.library.add_symbol(given.deck, symbol).to_json(), 201)
