"""``ladon referee`` and ``ladon demo``."""

from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import islice
from typing import TYPE_CHECKING, Annotated

import typer

from ladon.cli.braille import sketch
from ladon.cli.options import DataOption, JsonOption, MirrorOption, SurfaceOption, recogniser_of, workspace_of
from ladon.cli.output import print_json, tell
from ladon.cli.recognize import describe
from ladon.cli.root import app
from ladon.datasets.cards.card import Card, read_card_file
from ladon.datasets.demo_round import CARD, CLIPS, DIE
from ladon.datasets.errors import BadInput
from ladon.models.recognition import Recognition

if TYPE_CHECKING:
    from ladon.referee.clips import Ruling

CardOption = Annotated[
    str, typer.Option("--card", metavar="CARD", help="A card's id, such as blue-07, or a JSON file.")
]


@app.command()
def referee(
    videos: Annotated[
        list[str], typer.Argument(metavar="VIDEO...", help="A clip for each link, one recording, or a camera.")
    ],
    card: CardOption,
    die: Annotated[str, typer.Option(metavar="N", help="The symbol that the first player had to draw, 1 to 5.")],
    players: Annotated[
        int | None, typer.Option(metavar="N", min=2, max=10, help="End the round after this many links.")
    ] = None,
    surface: SurfaceOption = "palm",
    mirror: MirrorOption = False,
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """Score one round by camera, and name the link that broke.

    From a camera, the round ends after --players links, or at Ctrl-C.
    """
    from ladon.api import find_card
    from ladon.referee.clips import Ruling, check_die, read_chain
    from ladon.vision.frames.sources import is_file

    rolled = check_die(int(die) if die in ("1", "2", "3", "4", "5") else die)
    known = find_card(workspace_of(data).library, card)
    if players and len(videos) > 1 and len(videos) != players:
        raise BadInput(f"{players} players need {players} clips, or one recording, and {len(videos)} were given")
    with recogniser_of(data) as recogniser, closing(read_chain(recogniser, videos, known, surface, mirror)) as chain:
        links: Iterator[Recognition] = islice(chain, players)
        if not is_file(videos[0]):
            links = _announced(links)
        _report(Ruling.of(list(links), rolled, known, recogniser), known, rolled, as_json)


@app.command()
def demo(as_json: JsonOption = False) -> None:
    """Referee a round from four bundled clips. No camera is needed."""
    from ladon.referee.clips import Ruling, read_chain
    from ladon.referee.recogniser import Recogniser

    card = read_card_file(CARD)
    if not as_json:
        print("Four players pass a symbol from palm to palm, in clips rendered with MakeHuman's hand.")
        print("The card:", ", ".join(_name(card, number) for number in range(1, len(card.symbols) + 1)), flush=True)
    recogniser = Recogniser()
    chain = list(read_chain(recogniser, CLIPS, card))
    if not as_json:
        print(f"\nWhat the camera saw on each palm:\n\n{sketch([link.strokes for link in chain])}\n")
    _report(Ruling.of(chain, DIE, card, recogniser), card, DIE, as_json)
    if not as_json:
        print(f"\nThe clips are in {CARD.parent}. To play, run: ladon serve")


def _announced(links: Iterator[Recognition]) -> Iterator[Recognition]:
    """Tell the table that each link was seen, but not as what: the round is still secret."""
    with suppress(KeyboardInterrupt):
        for number, link in enumerate(links, 1):
            tell(f"Link {number} seen. Ctrl-C ends the round.")
            yield link


def _report(ruling: "Ruling", card: Card, die: int, as_json: bool) -> None:
    if as_json:
        print_json(ruling.to_json())
        return
    print(f"The die: {_name(card, die)}")
    for number, link in enumerate(ruling.chain, 1):
        reading = "right" if link.symbol == die else "WRONG" if link.sure else "  ?  "
        print(f"Link {number}: {reading}  {describe(link)}")
    if ruling.broke_at is not None:
        print(f"The chain broke at link {ruling.broke_at + 1}.")
    elif ruling.between:
        print(f"The chain broke at link {ruling.between[0] + 1} or {ruling.between[1] + 1}: it is unclear which.")
    elif ruling.chain:
        print("The chain held." if ruling.verdict == "unbroken" else "It is unclear whether the chain held.")
    print(f"Stars: {ruling.stars}")


def _name(card: Card, number: int) -> str:
    name = card.symbols[number - 1].name
    return f"{number} ({name.removeprefix('ladon/')})" if name else str(number)
