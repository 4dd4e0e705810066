"""What can be wrong with something that a user gave us. Each message names the cause."""

from collections.abc import Iterator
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
