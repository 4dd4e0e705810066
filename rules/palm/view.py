"""What each viewer may know. Every reply, push and reconnection is built here."""

from ladon.rules.engine import CAMERA, Actor, Json
from ladon.rules.palm import scoring
from ladon.rules.palm.legality import open_moves
from ladon.rules.palm.state import ROUNDS, PalmState, Result, Round

_BEFORE_THE_REVEAL = dict.fromkeys(("rolled", "chain", "broke_at", "attempts", "answers", "fouls", "upheld"))


def view(state: PalmState, viewer: Actor) -> Json:
    round_, drawer = state.round, state.drawer
    card_shown = state.phase == "guess" or state.revealed
    # The camera needs the card to read drawings, and is kept honest by never seeing the die early.
    sees_card = card_shown or viewer in (round_.first, CAMERA)
    sees_die = state.revealed or viewer == round_.first
    return {
        "phase": state.phase,
        "moves": open_moves(state, viewer),
        "scoring": "camera" if round_.by_camera else "classic",
        "level": state.level,
        "rounds": ROUNDS,
        "round": len(state.past) + 1,
        "attempt": len(round_.attempts),
        "first": round_.first,
        "drawer": drawer,
        "receiver": None if drawer is None else (drawer + 1) % state.players,
        "links": len(round_.chain),
        "links_needed": round_.links_needed,
        "card": round_.card if sees_card else None,
        "die": round_.die if sees_die else None,
        "asked": round_.asked if card_shown else [],
        "waiting": round_.waiting if card_shown else [],
        "guess": round_.guesses.get(viewer) if isinstance(viewer, int) else None,
        **(_reveal(round_) if state.revealed else _BEFORE_THE_REVEAL),
        **_score_table(state),
    }


def _reveal(round_: Round) -> Json:
    starred = scoring.starred(round_)
    answers = {seat: scoring.answer(round_, seat) for seat in round_.ring[1:]}
    return {
        "rolled": round_.rolled,
        "chain": list(round_.chain),
        "broke_at": scoring.broke_at(round_),
        "attempts": [list(chain) for chain in round_.attempts],
        "answers": [
            {"seat": seat, **vars(answer), "right": answer.symbol == round_.die, "star": seat in starred}
            for seat, answer in answers.items()
        ],
        "fouls": [
            {"seat": seat, "attempt": attempt, "foul": foul}
            for attempt, chain in enumerate(round_.attempts, start=1)
            for seat, link in zip(round_.ring, chain, strict=False)
            for foul in link["fouls"]
        ],
        "upheld": sorted(round_.upheld),
    }


def _score_table(state: PalmState) -> Json:
    results = scoring.results(state)
    stars = [result.stars for result in results]
    passing = scoring.passing(results, state.players)
    return {
        "stars": stars,
        "total": sum(stars),
        "history": [_row(number, result) for number, result in enumerate(results, start=1)],
        "passing": [vars(row) for row in passing],
        "best": scoring.best_passers(passing),
    }


def _row(number: int, result: Result) -> Json:
    return {
        "round": number,
        "first": result.first,
        "die": result.die,
        "card": result.card,
        "attempts": result.attempts,
        "stars": result.stars,
        "broke_at": result.broke_at,
        "broke_by": result.broke_by,
    }
