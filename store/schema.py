"""The tables as they are today. The files in ``migrations/versions`` say how a database gets there.

JSON is kept as ASCII text, which every database returns byte for byte. Times are Unix seconds.
"""

from sqlalchemy import Column, ForeignKey, Index, MetaData, Table, UniqueConstraint
from sqlalchemy.types import BigInteger, Boolean, Double, Integer, Text

metadata = MetaData()

games = Table(
    "games",
    metadata,
    Column("id", Text, primary_key=True),
    Column("game", Text, nullable=False),
    Column("created", Double, nullable=False),
)

moves = Table(
    "moves",
    metadata,
    # This key is what settles a race: of two moves that answer one version, only one is stored.
    # A trigger refuses a move whose predecessor is missing.
    Column("game_id", Text, ForeignKey("games.id", ondelete="CASCADE"), primary_key=True),
    Column("version", Integer, primary_key=True, autoincrement=False),
    Column("entry", Text, nullable=False),
    Column("retry_key", Text),
    Column("created", Double, nullable=False),
    UniqueConstraint("game_id", "retry_key", name="moves_retry_key"),
)

tokens = Table(
    "tokens",
    metadata,
    # A rematch gives each token a row in the new game.
    Column("digest", Text, primary_key=True),
    Column("game_id", Text, ForeignKey("games.id", ondelete="CASCADE"), primary_key=True, index=True),
    Column("seat", Integer),
    # "phone" for a token that a code was traded for, and "shut out" once the seat has had a newer code.
    Column("phone", Text),
)

invitations = Table(
    "invitations",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("game_id", Text, ForeignKey("games.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("seat", Integer),
    Column("expires", Double, nullable=False),
    Column("used", Boolean, nullable=False),
)

api_keys = Table(
    "api_keys",
    metadata,
    Column("name", Text, primary_key=True),
    Column("digest", Text, nullable=False, unique=True),
    Column("owner", Boolean, nullable=False),
    Column("created", Double, nullable=False),
)

gestures = Table(
    "gestures",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    # The gesture itself is its row of an export. The columns below are copies to search by, and review notes.
    Column("record", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("label", Text),
    Column("writer", Text, nullable=False),
    Column("certainty", Double, nullable=False),
    Column("doubt", Text),
    Column("clip", Text),
    Column("part_of", Text),  # The large import that brought it. While that one is open, the row is hidden.
    # Each list that the page opens is the start of one index, so it costs the same however much is stored.
    Index("gestures_queue", "state", "certainty", "number"),
    Index("gestures_by_state", "state", "number"),
    Index("gestures_by_label", "label", "state", "number"),
    Index("gestures_by_writer", "writer", "number"),
    Index("gestures_in_doubt", "doubt", "number"),
    Index("gestures_by_import", "part_of"),
)

# The open imports, each with the time of its last batch.
imports = Table(
    "gesture_imports",
    metadata,
    Column("id", Text, primary_key=True),
    Column("touched", Double, nullable=False),
)

deleted_writers = Table(
    "deleted_writers",
    metadata,
    Column("checksum", Text, primary_key=True),
    Column("revision", BigInteger, nullable=False),
)

# Counts, kept up to date by every write: counting rows would take longer as the store grows.
tallies = Table(
    "gesture_tallies",
    metadata,
    Column("kind", Text, primary_key=True),
    Column("name", Text, primary_key=True),
    Column("total", Integer, nullable=False),
    Column("waiting", Integer, nullable=False),
    Column("confirmed", Integer, nullable=False),
    Column("marked", Integer, nullable=False),
    Index("gesture_tallies_by_size", "kind", "total"),
)

model_versions = Table(
    "model_versions",
    metadata,
    Column("version", Text, primary_key=True),
    Column("created", Double, nullable=False),
    Column("sha256", Text, nullable=False),
    Column("report", Text, nullable=False),
)

# One row. Every write raises its revision first, which makes writers take turns and tells readers to look again.
learning = Table(
    "learning",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("revision", BigInteger, nullable=False),
    Column("checked", BigInteger, nullable=False),
    # The versions that took over, as a JSON list: the last one serves, and a rollback drops it.
    Column("promoted", Text, nullable=False),
)
