"""What a sitting asks for: two cards' symbols as usual, some again with a change, and a few takes with no drawing."""

import random

from ladon.datasets.cards.card import SYMBOLS_ON_A_CARD
from ladon.datasets.cards.library import CardLibrary
from ladon.labelling.sittings.takes import NO_DRAWING, Prompt, PromptedCard, Variety

_DRAWN: dict[Variety, int] = {"usual": 10, "other_hand": 4, "further": 3, "dimmer": 3}


def make_plan(library: CardLibrary, level: str | None, chance: random.Random) -> list[Prompt]:
    """With no level, from our own deck's easiest. The light is dimmed last, so that nobody has to get up twice."""
    cards = library.cards(level or library.levels()[0])
    first = chance.choice(cards)
    others, names = chance.sample(cards, len(cards)), {symbol.name for symbol in first.symbols}
    second = min(others, key=lambda card: len(names & {symbol.name for symbol in card.symbols}))
    prompted = [PromptedCard.model_validate(card.to_json()) for card in (first, second)]
    symbols = [(card, answer) for card in prompted for answer in range(1, SYMBOLS_ON_A_CARD + 1)]
    turns = iter([*symbols, *chance.sample(symbols, len(symbols))])
    plan = []
    for variety, count in _DRAWN.items():
        for _ in range(count):
            card, answer = next(turns)
            plan.append(Prompt(card=card, answer=answer, variety=variety))
        if variety == "usual":
            plan += [Prompt(card=prompted[0], answer=None, variety=blank) for blank in NO_DRAWING]
    return plan
