"""Ladon inside another Python program, with no server. Arguments are checked here; the work is in ``referee``."""

import os
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any, Self, get_args

import numpy as np
from numpy.typing import NDArray

from ladon.datasets.cards import Card, parse_card, read_card_file
from ladon.datasets.errors import BadInput, NotFound
from ladon.datasets.library import CardLibrary
from ladon.datasets.strokes import parse_strokes
from ladon.models.recognition import Recognition
from ladon.referee import clips
from ladon.referee.clips import Ruling
from ladon.referee.recogniser import Recogniser
from ladon.referee.workspace import Workspace
from ladon.vision import counting
from ladon.vision.drawing import Surface
from ladon.vision.frame import Frame, Image
from ladon.vision.pictures import decode_picture
from ladon.vision.shots import RisingClock
from ladon.vision.sources import Source, open_frames

CardLike = Card | str | Path | Mapping[str, Any]
"""A card, the id of one in the deck, the path of a JSON file, or that JSON already parsed."""
Video = Source | Iterable[Frame]
"""A file, a camera's number, a stream's URL, or frames of your own."""
StrokesLike = Sequence[Sequence[Sequence[float]] | NDArray[Any]] | NDArray[Any]


class Referee:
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

    def recognize(self, card: CardLike, strokes: StrokesLike) -> Recognition:
        """Which of the card's five symbols these strokes are: ``[[[x, y], ...], ...]``, in any unit, y down."""
        return self._recogniser.recognize(self.card(card), parse_strokes(_as_lists(strokes)))

    def recognize_video(
        self, card: CardLike, video: Video, *, surface: Surface = "palm", mirror: bool = False
    ) -> Recognition:
        """The longest drawing of a recording, or the first from a camera. With none, ``symbol`` is ``None``."""
        known, surface = self.card(card), _check_surface(surface)
        with _frames(video) as frames:
            return clips.recognize_video(self._recogniser, frames, known, surface, mirror)[0]

    def watch(
        self, card: CardLike, video: Video, *, surface: Surface = "palm", mirror: bool = False
    ) -> Generator[Recognition, None, None]:
        """Each drawing as soon as it ends. Closing the generator frees the camera."""
        known, surface = self.card(card), _check_surface(surface)
        with _frames(video) as frames:
            for drawing in clips.find_drawings(frames, surface, mirror):
                yield self._recogniser.recognize_drawing(known, drawing)

    def score_round(
        self,
        card: CardLike,
        videos: Source | Sequence[Source],
        *,
        die: int,
        surface: Surface = "palm",
        mirror: bool = False,
    ) -> Ruling:
        """Score a round from one recording of all its links, or from a clip for each, the first player's first."""
        clips.check_die(die)
        sources = [videos] if isinstance(videos, Source) else list(videos)
        chain = clips.read_chain(self._recogniser, sources, self.card(card), _check_surface(surface), mirror)
        return Ruling.of(list(chain), die)

    def close(self) -> None:
        """Let go of the data folder's database, if one was opened."""
        if self._workspace:
            self._workspace.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def count_fingers(picture: str | Path | bytes | Image) -> list[counting.CountedHand]:
    """The hands in a picture, largest first. Give a file, its bytes, or a BGR array as OpenCV makes."""
    if isinstance(picture, str | Path):
        try:
            picture = decode_picture(Path(picture).read_bytes(), name=str(picture))
        except OSError as error:
            raise NotFound(f"{error.filename}: {error.strerror}") from None
    elif isinstance(picture, bytes):
        picture = decode_picture(picture)
    return counting.count_fingers(_check_image(picture))


def find_card(library: CardLibrary, card: CardLike) -> Card:
    """Text is a file if there is such a file or it looks like the name of one, and otherwise an id."""
    if isinstance(card, Card):
        return parse_card(card.to_json())
    if isinstance(card, str) and not (card.lower().endswith(".json") or os.sep in card or _is_file(card)):
        return library.get(card)
    if isinstance(card, str | Path):
        return read_card_file(Path(card))
    return parse_card(dict(card) if isinstance(card, Mapping) else card)


def _is_file(text: str) -> bool:
    try:
        return Path(text).is_file()
    except OSError:  # Too long for a name.
        return False


def _as_lists(strokes: object) -> object:
    if isinstance(strokes, np.ndarray):
        return strokes.tolist()
    if isinstance(strokes, list | tuple):
        return [_as_lists(part) for part in strokes]
    return strokes.item() if isinstance(strokes, np.generic) else strokes


def _frames(video: Video) -> AbstractContextManager[Iterator[Frame]]:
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


def _check_surface(surface: Surface) -> Surface:
    if surface not in get_args(Surface):
        raise BadInput("the surface must be 'palm' or 'air'")
    return surface
