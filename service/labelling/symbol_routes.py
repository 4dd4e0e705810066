"""The symbols that the labelling page prompts with, and those that the owner adds."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from ladon.datasets.cards.card_limits import accept_symbol
from ladon.datasets.gestures.formats.records import require_name
from ladon.service.http.dependencies import WorkspaceDep, owner_only
from ladon.service.http.schemas import SymbolOut, json_reply
from ladon.service.labelling.gesture_schemas import NewSymbolIn

router = APIRouter(prefix="/v1/symbols", tags=["cards"])


@router.get("", summary="List every named symbol", response_model=list[SymbolOut])
def list_symbols(workspace: WorkspaceDep) -> Response:
    return json_reply([symbol.to_json() for symbol in workspace.library.symbols()])


@router.post(
    "",
    summary="Put a new symbol into a deck of your own",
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


@router.delete("", summary="Take a symbol out of a deck of your own", dependencies=[owner_only], status_code=204)
def remove_symbol(name: Annotated[str, Query(description="In full: `deck/name`.")], workspace: WorkspaceDep) -> None:
    """The cards that show it go too. Its gestures stay."""
    workspace.library.remove_symbol(require_name(name, "name"))
