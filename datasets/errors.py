"""What can be wrong with something that a user gave us. Each message names the cause."""


class BadInput(ValueError):
    """Malformed input: exit code 2 on the command line, 422 over HTTP."""


class NotFound(BadInput):
    """A file, card, camera or record that is not there: 404."""


class TooLarge(BadInput):
    """Input past a stated limit: 413."""


class UnreadableFormat(BadInput):
    """Not a format that we read: 415."""
