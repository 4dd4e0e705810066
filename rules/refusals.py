"""Why the rules refuse something. A reason never holds anything that its reader may not know."""


class Refused(Exception):
    """The message is the reason in English. ``code`` and ``params`` let a page say it in another language."""

    def __init__(self, code: str, reason: str, **params: object) -> None:
        super().__init__(reason)
        self.code = code
        self.params = params


class Malformed(Refused):
    """Not a move, or not a game, at all."""

    def __init__(self, reason: str, field: str | None = None, code: str = "malformed", **params: object) -> None:
        super().__init__(code, reason, field=field and field.partition("[")[0], **params)


class NotYours(Refused):
    """Somebody else's move."""


class NotNow(Refused):
    """A move that is not legal in this position."""


class Stale(NotNow):
    """A move that answers an earlier version of the game."""
