"""``ladon referee`` and ``ladon demo``."""

from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ladon.cli.braille import sketch
from ladon.cli.options import JsonOption, MirrorOption, SurfaceOption
from ladon.cli.output import print_json, progress_bar, tell
from ladon.cli.providing import InFolder
from ladon.cli.recognize import describe
from ladon.cli.root import app
from ladon.datasets.cards.card import Card, read_card_file
from ladon.datasets.data_folder import check_output
from ladon.datasets.demo_round import CARD, CLIPS, DIE
from ladon.datasets.errors import BadInput
from ladon.datasets.files import write_whole
from ladon.referee.workspace import Workspace

if TYPE_CHECKING:
    from ladon.referee.ruling import Ruling
    from ladon.vision.drawing import Drawing

REASONS = {
    "unseen": "No drawing was seen.",
    "off_card": "The drawings are like each other, and like nothing on this card. Is it the right one?",
}


@app.command()
def referee(
    workspace: InFolder,
    videos: Annotated[
        list[str], typer.Argument(metavar="VIDEO...", help="A clip for each link, one recording, or a camera.")
    ],
    card: Annotated[
        str | None, typer.Option("--card", metavar="CARD", help="A card's id, such as blue-07, a JSON file or a photo.")
    ] = None,
    die: Annotated[
        str | None, typer.Option(metavar="N", help="The symbol that the first player had to draw, 1 to 5.")
    ] = None,
    players: Annotated[int | None, typer.Option(metavar="N", min=2, max=10, help="How many drew.")] = None,
    name: Annotated[
        list[str] | None, typer.Option("--name", metavar="NAME", help="Once for each player, in the order of drawing.")
    ] = None,
    leave_out: Annotated[
        list[int] | None, typer.Option(metavar="N", min=1, help="The Nth thing found was no drawing. May be repeated.")
    ] = None,
    picture: Annotated[Path | None, typer.Option(metavar="FILE", help="Save the reveal as a .png or a .gif.")] = None,
    surface: SurfaceOption = "palm",
    mirror: MirrorOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show a round's drawings and, with the card and the die, score it and name the link that broke.

    From a camera, the round ends after --players links, or at Ctrl-C.
    """
    from ladon.referee.clips import find_links
    from ladon.referee.round_picture import round_picture
    from ladon.referee.ruling import Ruling, as_round, check_die, recognised
    from ladon.vision.frames.sources import is_file

    check_die(int(die) if die and die.isdecimal() else die, card)
    rolled, known = int(die) if die else None, None if card is None else _card(card, workspace)
    names, strays = name or [], set(leave_out or ())
    if names and len(names) != (players := players or len(names)):
        raise BadInput(f"{players} players need {players} names, and {len(names)} were given")
    if players and len(videos) > 1 and len(videos) - len(strays) != players:
        raise BadInput(f"{players} players need {players} clips, or one recording, and {len(videos)} were given")
    if picture and (picture.suffix.lower() not in (".png", ".gif") or not picture.parent.is_dir()):
        raise BadInput(f"{picture}: the picture must be a .png or a .gif, in a folder that exists")
    if picture:
        check_output(picture, *videos, *filter(None, [card]))
    if is_file(videos[0]):
        with progress_bar() as show:
            links = list(find_links(videos, surface, mirror, lambda share: show(share, "Watching")))
    else:
        with closing(find_links(videos, surface, mirror)) as live:
            links = list(_announced(islice(live, players and players + len(strays))))
    chain = recognised(links, known, workspace.recogniser, strays)
    ruling = Ruling.of(chain, rolled, known, workspace.recogniser, players)
    names = names if len(names) == len(ruling.chain) else []
    if as_json:
        print_json(ruling.to_json())
    else:
        for start in range(0, len(ruling.chain), 4):
            print(sketch([link.strokes for link in ruling.chain[start : start + 4]]), end="\n\n")
        _report(ruling, known, rolled, names)
    if ruling.reason == "miscounted":
        found = sum(bool(link.strokes) for link in ruling.chain)
        advice = "; --leave-out N drops one" if found > (players or 0) else ""
        (tell if as_json else print)(f"Drawings found: {found}, for {players or 'at most 10'} players{advice}.")
    if picture:
        caption, revealed = _in_words(ruling, names), as_round(ruling, rolled, known, names)
        write_whole(picture, round_picture(revealed, picture.suffix.lower()[1:], caption))


@app.command()
def demo(workspace: InFolder, as_json: JsonOption = False) -> None:
    """Referee a round from four bundled clips. No camera is needed."""
    from ladon.referee.clips import find_links
    from ladon.referee.ruling import Ruling, recognised

    card = read_card_file(CARD)
    if not as_json:
        print("Four players pass a symbol from palm to palm, in clips rendered with MakeHuman's hand.")
        print("The card:", ", ".join(_name(card, number) for number in range(1, len(card.symbols) + 1)), flush=True)
    chain = recognised(find_links(CLIPS), card, workspace.recogniser)
    ruling = Ruling.of(chain, DIE, card, workspace.recogniser)
    if as_json:
        return print_json(ruling.to_json())
    print(f"\nWhat the camera saw on each palm:\n\n{sketch([link.strokes for link in chain])}\n")
    _report(ruling, card, DIE, [])
    return print(f"\nThe clips are in {CARD.parent}. To play, run: ladon serve")


def _card(card: str, workspace: Workspace) -> Card:
    from ladon.api import find_card
    from ladon.vision.card_photo.reader import read_card
    from ladon.vision.frames.pictures import decode_picture
    from ladon.vision.frames.sources import is_picture

    if Path(card).suffix and is_picture(Path(card)):
        return read_card(decode_picture(Path(card).read_bytes(), name=card))
    return find_card(workspace.library, card)


def _announced(links: "Iterator[Drawing | str]") -> "Iterator[Drawing | str]":
    """Tell the table that each link was seen, but not as what: the round is still secret."""
    with suppress(KeyboardInterrupt):
        for number, link in enumerate(links, 1):
            tell(f"Link {number} seen. Ctrl-C ends the round.")
            yield link


def _report(ruling: "Ruling", card: Card | None, die: int | None, names: list[str]) -> None:
    if card and die:
        print(f"The die: {_name(card, die)}")
    for place, (link, alike) in enumerate(zip(ruling.chain, ruling.likeness, strict=True)):
        mark = "" if not die else "right  " if link.symbol == die else "WRONG  " if link.sure else "  ?    "
        parts = [describe(link) if card or not link.strokes else f"{link.start:.1f} to {link.end:.1f} s"]
        parts += [] if alike is None else [f"likeness {alike:.0%}"]
        print(f"Link {place + 1}{f' ({names[place]})' if names else ''}: {mark}{'; '.join(parts)}")
    print(_in_words(ruling, names) or "For a verdict and stars, give --card and --die.")
    if ruling.stars is not None:
        print(f"Stars: {ruling.stars}")


def _in_words(ruling: "Ruling", names: list[str]) -> str:
    def link(place: int) -> str:
        return f"{place + 1} ({names[place]})" if names else str(place + 1)

    if ruling.reason in REASONS:
        return REASONS[ruling.reason]
    if ruling.broke_at is not None:
        return f"The chain broke at link {link(ruling.broke_at)}."
    if ruling.between:
        return f"The chain broke at link {' or '.join(map(link, ruling.between))}: it is unclear which."
    return {
        "unbroken": "The chain held.",
        "drifted": "The symbol changed little by little, and it is nobody's fault.",
        "unclear": "It is unclear whether the chain held.",
    }.get(ruling.verdict or "", "")


def _name(card: Card, number: int) -> str:
    name = card.symbols[number - 1].name
    return f"{number} ({name.removeprefix('ladon/')})" if name else str(number)
