"""What can be wrong with something that a user gave us. Each message names the cause."""

import difflib
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import Self


class BadInput(ValueError):
    """Malformed input: exit code 2 on the command line, 422 over HTTP.

    The message is in English. ``code`` and ``params`` let a page say it in another language.
    """

    def __init__(self, *args: object, code: str | None = None, **params: object) -> None:
        super().__init__(*args)
        self.code = code
        self.params = params

    def within(self, place: object) -> Self:
        """The same complaint, after the name of the file, line or field that it is about."""
        return type(self)(f"{place}: {self}", code=self.code, **self.params)


class NotFound(BadInput):
    """A file, card, camera or record that is not there: 404."""


class TooLarge(BadInput):
    """Input past a stated limit: 413."""


class UnreadableFormat(BadInput):
    """Not a format that we read: 415."""


class Conflict(BadInput):
    """Well formed, but not possible as things stand, as with a name in use or an undo with nothing to undo: 409."""


class Forbidden(BadInput):
    """Another's to change, such as a card that someone else saved: 403."""


@contextmanager
def errors_within(place: object) -> Iterator[None]:
    """Puts the name of a file, line or field before any complaint that the block raises."""
    try:
        yield
    except BadInput as error:
        raise error.within(place) from error


def refuse_unknown(given: Iterable[object], known: Collection[str], path: str = "") -> None:
    """Name the first field that is not known, and the nearest that is. A misspelt option must not pass unnoticed."""
    for name in (str(name)[:100] for name in given if name not in known):
        where = f"{path}.{name}" if path else name
        nearest = next(iter(difflib.get_close_matches(name.lower(), known, 1, 0)), None)
        hint = f"; the nearest known name is {nearest!r}" if nearest else ""
        raise BadInput(f"{where}: there is no such field{hint}", code="unknown_field", path=where, nearest=nearest)
