"""Ladon inside another Python program, with no server. Arguments are checked here; the work is in ``referee``."""

import os
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from os.path import isfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ladon.datasets.cards.card import Card, Symbol, parse_card, read_card_file
from ladon.datasets.cards.library import CardLibrary
from ladon.datasets.errors import BadInput, NotFound
from ladon.datasets.strokes import parse_strokes
from ladon.models.recognition import Recognition
from ladon.models.vocabulary import Choices
from ladon.referee import clips
from ladon.referee.choosing import as_lists, choose
from ladon.referee.found_drawings import DrawingFinder, find_drawings
from ladon.referee.landmark_frames import read_stream
from ladon.referee.recogniser import Recogniser
from ladon.referee.ruling import Ruling, check_die, recognised
from ladon.referee.workspace import Workspace
from ladon.vision.counting import fingers
from ladon.vision.counting.fingers import CountedHand
from ladon.vision.drawing import PAUSE, Air, Surface, Trigger
from ladon.vision.frames.frame import Frame, Image, RisingClock
from ladon.vision.frames.pictures import decode_picture
from ladon.vision.frames.sources import Source, open_frames

CardLike = Card | str | Path | Mapping[str, Any]
"""A card, the id of one in the deck, the path of a JSON file, or that JSON already parsed."""
SymbolsLike = Sequence[Symbol | Mapping[str, Any] | str]
"""Each is a symbol, that symbol's JSON, the name of one in a deck, or a label that has confirmed gestures."""
Landmarks = Iterable[Mapping[str, Any]]
"""Frames, each ``{"t": seconds, "hands": [hand, ...]}``, where a hand is MediaPipe's 21 points."""
Video = Source | Iterable[Frame]
"""A file, a camera's number, a stream's URL, or frames of your own."""
StrokesLike = Sequence[Sequence[Sequence[float]] | NDArray[Any]] | NDArray[Any]


class Referee(AbstractContextManager["Referee"]):
    """Recognises drawings and scores rounds. One may be shared between threads.

    With ``data``, the folder of a Ladon installation, it uses that folder's decks, gestures and active model.
    Without, it uses the shipped deck and model, and writes nothing to disk.
    """

    def __init__(self, data: str | Path | None = None) -> None:
        self._workspace = None if data is None else Workspace(Path(data))
        self._library = self._workspace.library if self._workspace else CardLibrary()
        self._recogniser = self._workspace.recogniser if self._workspace else Recogniser()

    def cards(self, level: str | None = None) -> list[Card]:
        """The deck, or one level of it."""
        return self._library.cards(level)

    def card(self, card: CardLike) -> Card:
        """Check a card once, to use it many times."""
        return find_card(self._library, card)

    def recognize(
        self,
        card: CardLike | SymbolsLike | None = None,
        strokes: StrokesLike | None = None,
        *,
        symbols: SymbolsLike | None = None,
        directed: bool | None = None,
    ) -> Recognition:
        """Which symbol these strokes are: ``[[[x, y], ...], ...]``, in any unit, y down.

        Here and below, a list of 2 to 500 symbols may stand in the card's place, or be given as ``symbols``.
        With ``directed``, the direction of travel and the angle count, for each symbol that does not itself say.
        """
        return self._recogniser.recognize(self._among(card, symbols, directed), parse_strokes(as_lists(strokes)))

    def recognize_video(
        self,
        card: CardLike | SymbolsLike | None = None,
        video: Video | None = None,
        *,
        symbols: SymbolsLike | None = None,
        directed: bool | None = None,
        surface: Surface = "palm",
        mirror: bool | None = None,
        trigger: Trigger = "point",
        pause: float = PAUSE,
    ) -> Recognition:
        """The longest drawing of a recording, or the first from a camera. With none, ``symbol`` is ``None``."""
        among = self._among(card, symbols, directed)
        with _frames(video) as frames:
            found = find_drawings(frames, surface, mirror, Air(trigger, pause))
        return found.recognised(self._recogniser, among).longest

    def watch(
        self,
        card: CardLike | SymbolsLike | None = None,
        video: Video | None = None,
        *,
        symbols: SymbolsLike | None = None,
        directed: bool | None = None,
        surface: Surface = "palm",
        mirror: bool | None = None,
        trigger: Trigger = "point",
        pause: float = PAUSE,
    ) -> Generator[Recognition, None, None]:
        """Each drawing as soon as it ends. Closing the generator frees the camera."""
        among = self._among(card, symbols, directed)
        with _frames(video) as frames:
            for drawing in DrawingFinder(frames, surface, mirror, air=Air(trigger, pause)):
                yield self._recogniser.recognize_drawing(among, drawing)

    def recognize_track(
        self,
        card: CardLike | SymbolsLike | None = None,
        frames: Landmarks | None = None,
        *,
        symbols: SymbolsLike | None = None,
        directed: bool | None = None,
        surface: Surface = "palm",
        mirror: bool | None = None,
        trigger: Trigger = "point",
        pause: float = PAUSE,
        size: Sequence[float] | None = None,
    ) -> list[Recognition]:
        """Every drawing that these hands make. With ``size``, their points are fractions of the picture."""
        among = self._among(card, symbols, directed)
        found = find_drawings(read_stream(frames, size), surface, mirror, Air(trigger, pause))
        return found.recognised(self._recogniser, among).all

    def watch_track(
        self,
        card: CardLike | SymbolsLike | None = None,
        frames: Landmarks | None = None,
        *,
        symbols: SymbolsLike | None = None,
        directed: bool | None = None,
        surface: Surface = "palm",
        mirror: bool | None = None,
        trigger: Trigger = "point",
        pause: float = PAUSE,
        size: Sequence[float] | None = None,
    ) -> Generator[Recognition, None, None]:
        """The same for frames that are still coming: each drawing as soon as it ends."""
        among = self._among(card, symbols, directed)
        for drawing in DrawingFinder(read_stream(frames, size), surface, mirror, air=Air(trigger, pause)):
            yield self._recogniser.recognize_drawing(among, drawing)

    def score_round(
        self,
        card: CardLike,
        videos: Source | Sequence[Source],
        *,
        die: int,
        surface: Surface = "palm",
        mirror: bool | None = None,
    ) -> Ruling:
        """Score a round from one recording of all its links, or from a clip for each, the first player's first."""
        check_die(die, card)
        sources = [videos] if isinstance(videos, Source) else list(videos)
        known = self.card(card)
        chain = recognised(clips.find_links(sources, surface, mirror), known, self._recogniser)
        return Ruling.of(chain, die, known, self._recogniser)

    def close(self) -> None:
        """Let go of the data folder's database, if one was opened."""
        if self._workspace:
            self._workspace.close()

    def __exit__(self, *_: object) -> None:
        self.close()

    def _among(
        self, card: CardLike | SymbolsLike | None, symbols: SymbolsLike | None, directed: bool | None
    ) -> Choices:
        if isinstance(card, str) or not isinstance(card, Sequence):
            return choose(self._library, self._recogniser, None if card is None else self.card(card), symbols, directed)
        if symbols is not None:
            raise BadInput("with symbols=, name the other arguments too: the first place is for a card or symbols")
        return choose(self._library, self._recogniser, None, card, directed)


def count_fingers(picture: str | Path | bytes | Image) -> list[CountedHand]:
    """The hands in a picture, largest first. Give a file, its bytes, or a BGR array as OpenCV makes."""
    if isinstance(picture, str | Path):
        try:
            picture = decode_picture(Path(picture).read_bytes(), name=str(picture))
        except OSError as error:
            raise NotFound(f"{error.filename}: {error.strerror}") from None
    elif isinstance(picture, bytes):
        picture = decode_picture(picture)
    return fingers.count_fingers(_check_image(picture))


def find_card(library: CardLibrary, card: CardLike) -> Card:
    """Text is a file if there is such a file or it looks like the name of one, and otherwise an id."""
    if isinstance(card, Card):
        return parse_card(card.to_json())
    if isinstance(card, str) and not (card.lower().endswith(".json") or os.sep in card or isfile(card)):  # noqa: PTH113
        return library.get(card)
    if isinstance(card, str | Path):
        return read_card_file(Path(card))
    return parse_card(dict(card) if isinstance(card, Mapping) else card)


def _frames(video: Video | None) -> AbstractContextManager[Iterator[Frame]]:
    if video is None:
        raise BadInput("give a video: a file, a camera's number, a stream's URL, or frames")
    if isinstance(video, Source):
        return open_frames(video)
    return nullcontext(_check_frames(video))


def _check_frames(frames: Iterable[Frame]) -> Iterator[Frame]:
    clock = RisingClock()
    for frame in frames:
        if not isinstance(frame, Frame) or not np.isfinite(frame.t):
            raise BadInput("each frame must be a ladon.Frame(image, t), with t in seconds")
        yield Frame(_check_image(frame.image), clock.tick(frame.t))


def _check_image(image: Image) -> Image:
    if not isinstance(image, np.ndarray) or image.dtype != np.uint8 or image.shape[2:] != (3,) or not image.size:
        raise BadInput("a picture must be an array of height x width x 3 bytes, in BGR order")
    return np.ascontiguousarray(image)
