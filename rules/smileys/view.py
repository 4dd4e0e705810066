"""What each viewer may know: the table, and their own hand."""

from typing import Annotated, Literal, TypedDict

from ladon.rules.engine import Actor
from ladon.rules.fields import Seat
from ladon.rules.smileys.cards import CARDS, Card, Colour, Kind
from ladon.rules.smileys.legality import playable
from ladon.rules.smileys.state import Happening, Phase, SmileysState


class SmileysCard(TypedDict):
    id: str
    kind: Kind
    colours: list[Colour]
    number: int | None


class NeedView(TypedDict):
    """What the next card must match."""

    colours: list[Colour]
    number: int | None
    plus2: Annotated[bool, "Any +2 may follow."]


class EventView(TypedDict):
    """What just happened, as everyone at the table saw it."""

    type: Happening
    seat: Seat | None
    drew: int
    by: Annotated[Seat | None, "Who caught `seat`."]


class SmileysView(TypedDict):
    phase: Phase
    turn: Seat
    direction: Literal[1, -1]
    top: SmileysCard
    need: NeedView
    penalty: Annotated[int, "The cards owed for a +2 that has not been paid."]
    hand: Annotated[list[SmileysCard], "This seat's cards. Empty for the host."]
    playable: Annotated[list[str], "The ids of those that go on the pile, in this seat's turn."]
    counts: Annotated[list[int], "Cards held, by seat."]
    stock: int
    pile: int
    called: Annotated[list[Seat], "The seats that have called their last card."]
    slapped: Annotated[list[Seat], "The seats that have slapped so far, in order."]
    slaps: Annotated[int, "How many slaps this game has had."]
    by_camera: Annotated[bool, "The table's camera judges the slaps, so hands go on the pile and not on phones."]
    event: EventView
    winner: Annotated[Seat | None, "Null also for a game that was ended early."]
    stack: bool
    bots: Annotated[list[Seat], "The seats that the service plays, those that were left included."]


def view(state: SmileysState, viewer: Actor) -> SmileysView:
    need, event = state.need, state.event
    return {
        "phase": state.phase,
        "turn": state.turn,
        "direction": 1 if state.clockwise else -1,
        "top": _card(state.top),
        "need": {"colours": list(need.colours), "number": need.number, "plus2": need.plus2},
        "penalty": state.penalty,
        "hand": [_card(CARDS[card_id]) for card_id in state.hands[viewer]] if isinstance(viewer, int) else [],
        "playable": playable(state, viewer) if isinstance(viewer, int) else [],
        "counts": [len(hand) for hand in state.hands],
        "stock": len(state.stock),
        "pile": len(state.pile),
        "called": sorted(state.called),
        "slapped": list(state.slapped),
        "slaps": state.slaps,
        "by_camera": state.by_camera,
        "event": {"type": event.type, "seat": event.seat, "drew": event.drew, "by": event.by},
        "winner": state.winner,
        "stack": state.stack,
        "bots": sorted(state.bots | state.left),
    }


def _card(card: Card) -> SmileysCard:
    return {"id": card.id, "kind": card.kind, "colours": list(card.colours), "number": card.number}
