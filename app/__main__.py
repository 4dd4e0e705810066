"""``python -m ladon`` is the ``ladon`` program."""

from ladon.cli import main

main()
