"""Routes for cards: the deck, reading a printed card from a photo, and saving, renaming or removing one."""

from typing import Annotated

from fastapi import APIRouter, Body, File, Path, Query, Request, Response, UploadFile
from pydantic import BaseModel, Field

from ladon.datasets.cards.card import Card
from ladon.datasets.cards.card_limits import accept_card
from ladon.referee.workspace import Workspace
from ladon.service.http.bodies import read_picture
from ladon.service.http.dependencies import CallerDep, PoolsDep, WorkspaceDep
from ladon.service.http.large_json import UnparsedJson, answer_json
from ladon.service.http.schemas import EXAMPLE_CARD, CardIn, CardOut, described_as, json_reply

router = APIRouter(prefix="/v1/cards", tags=["cards"])
_large = APIRouter(route_class=UnparsedJson)

Level = Annotated[
    str | None,
    Query(description="`blue`, `green`, `red`, `purple`, `saved`, or the name of an added deck.", examples=["blue"]),
]
SavedId = Annotated[str, Path(description="Up to 64 characters, with no slash.", examples=["box-12"])]


class CardRenaming(BaseModel):
    id: str = Field(description="The card's new id.", examples=["box-13"])


@router.get("", summary="List the cards", response_model=list[CardOut])
def list_cards(workspace: WorkspaceDep, level: Level = None) -> Response:
    """Our deck, easiest level first, then added decks and saved cards."""
    return json_reply([card.to_json() for card in workspace.library.cards(level or None)])


@router.post("/read", summary="Read a printed card from a photo", response_model=CardOut)
async def read_photo(
    image: Annotated[UploadFile, File(description="A photo of one card with five symbols.")],
    pools: PoolsDep,
    workspace: WorkspaceDep,
) -> Response:
    """A card of our deck or an added one comes with its id and names; any other has no id until it is saved.

    A photo in which five symbols cannot be found, or one of several cards, gets 422.
    """
    card = await pools.run(_read, await read_picture(image), workspace)
    return json_reply(card.to_json())


@router.get("/{card_id}", summary="Get one card", response_model=CardOut)
def get_card(card_id: Annotated[str, Path(examples=["blue-07"])], workspace: WorkspaceDep) -> Response:
    """Capitals, spaces and leading zeros do not matter: `Blue 7` finds `blue-07`."""
    return json_reply(workspace.library.get(card_id).to_json())


@_large.put("/{card_id}", summary="Save a card under an id", response_model=CardOut)
async def save_card(
    card_id: SavedId,
    card: Annotated[object, described_as(CardIn), Body(examples=[EXAMPLE_CARD])],
    request: Request,
    caller: CallerDep,
    replace: Annotated[bool, Query(description="With `false`, an id that is in use gets 409.")] = True,
) -> Response:
    """It replaces a card saved under the same id. Its level is `saved`, unless the body has a `level`.

    Only an owner's key may replace a card that another saved, or add to a level with another's cards, but `saved`.
    """
    return await answer_json(request, CardIn, _save, card_id, caller, replace)


def _save(card: object, workspace: Workspace, card_id: str, caller: str | None, replace: bool) -> Response:
    return json_reply(workspace.library.save(accept_card(card), card_id, by=caller, overwrite=replace).to_json())


router.include_router(_large)


@router.patch("/{card_id}", summary="Rename a saved card", response_model=CardOut)
def rename_card(card_id: SavedId, new: CardRenaming, workspace: WorkspaceDep, caller: CallerDep) -> Response:
    """An id that is in use gets 409."""
    return json_reply(workspace.library.rename(card_id, new.id, by=caller).to_json())


@router.delete("/{card_id}", summary="Remove a saved card", status_code=204)
def remove_card(card_id: SavedId, workspace: WorkspaceDep, caller: CallerDep) -> None:
    """A card of a deck cannot be removed."""
    workspace.library.forget(card_id, by=caller)


def _read(photo: bytes, workspace: Workspace) -> Card:
    # OpenCV and Pillow load with the first photo, so that the service starts quickly.
    from ladon.vision.card_photo.known_cards import identified
    from ladon.vision.card_photo.reader import read_card
    from ladon.vision.frames.pictures import decode_shrunk

    return identified(read_card(decode_shrunk(photo, name="the photo").image), workspace.library.dealt_cards())
