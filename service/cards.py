"""Routes for cards: the deck, reading a printed card from a photo, and saving one."""

from typing import Annotated

from fastapi import APIRouter, Body, File, Path, Query, Response, UploadFile

from ladon.datasets.cards import Card, parse_card
from ladon.service.bodies import read_picture
from ladon.service.dependencies import VisionDep, WorkspaceDep
from ladon.service.schemas import EXAMPLE_CARD, CardIn, CardOut, described_as, json_reply

router = APIRouter(prefix="/v1/cards", tags=["cards"])

Level = Annotated[
    str | None,
    Query(description="`blue`, `green`, `red`, `purple`, `saved`, or the name of an added deck.", examples=["blue"]),
]
SavedId = Annotated[str, Path(description="Letters, digits, spaces, `-` and `_`.", examples=["box-12"])]


@router.get("", summary="List the cards", response_model=list[CardOut])
def list_cards(workspace: WorkspaceDep, level: Level = None) -> Response:
    """Our deck, easiest level first, then added decks and saved cards."""
    return json_reply([card.to_json() for card in workspace.library.cards(level or None)])


@router.post("/read", summary="Read a printed card from a photo", response_model=CardOut)
async def read_photo(
    image: Annotated[UploadFile, File(description="A photo of one card with five symbols.")], vision: VisionDep
) -> Response:
    """The card has no id until it is saved. A photo in which five symbols cannot be found gets 422."""
    card = await vision.run(_read, await read_picture(image))
    return json_reply(card.to_json())


@router.get("/{card_id}", summary="Get one card", response_model=CardOut)
def get_card(card_id: Annotated[str, Path(examples=["blue-07"])], workspace: WorkspaceDep) -> Response:
    return json_reply(workspace.library.get(card_id).to_json())


@router.put("/{card_id}", summary="Save a card under an id", response_model=CardOut)
def save_card(
    card_id: SavedId,
    card: Annotated[object, described_as(CardIn), Body(examples=[EXAMPLE_CARD])],
    workspace: WorkspaceDep,
) -> Response:
    """It replaces a card saved under the same id. Its level is `saved`, unless the body has a `level`."""
    return json_reply(workspace.library.save(parse_card(card), card_id).to_json())


@router.delete("/{card_id}", summary="Remove a saved card", status_code=204)
def remove_card(card_id: SavedId, workspace: WorkspaceDep) -> None:
    """A card of a deck cannot be removed."""
    workspace.library.forget(card_id)


def _read(photo: bytes) -> Card:
    # OpenCV and Pillow load with the first photo, so that the service starts quickly.
    from ladon.vision.card_photo.reader import read_card
    from ladon.vision.pictures import decode_picture

    return read_card(decode_picture(photo, name="the photo"))
