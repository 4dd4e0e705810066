"""What each viewer may know: the table, and their own hand."""

from ladon.rules.engine import Actor, Json
from ladon.rules.smileys.cards import CARDS
from ladon.rules.smileys.legality import open_moves, playable
from ladon.rules.smileys.state import SmileysState


def view(state: SmileysState, viewer: Actor) -> Json:
    return {
        "phase": state.phase,
        "moves": open_moves(state, viewer),
        "turn": state.turn,
        "direction": state.direction,
        "top": state.top.to_json(),
        "need": state.need.to_json(),
        "penalty": state.penalty,
        "hand": [CARDS[card_id].to_json() for card_id in state.hands[viewer]] if isinstance(viewer, int) else [],
        "playable": playable(state, viewer) if isinstance(viewer, int) else [],
        "counts": [len(hand) for hand in state.hands],
        "stock": len(state.stock),
        "pile": len(state.pile),
        "called": sorted(state.called),
        "slapped": list(state.slapped),
        "slaps": state.slaps,
        "event": dict(vars(state.event)),
        "winner": state.winner,
        "stack": state.stack,
        "bots": list(state.bots),
    }
