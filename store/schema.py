"""The tables as they are today. The files in ``migrations/versions`` say how a database gets there.

JSON is kept as ASCII text, which every database returns byte for byte. Times are Unix seconds.
"""

from sqlalchemy import Boolean, Column, Double, ForeignKey, Integer, MetaData, Table, Text, UniqueConstraint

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
