"""A token may work in several games and belong to a phone, and a log can have no gap."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

_IS_GAP = (
    "NEW.version <> 0 AND NOT EXISTS (SELECT 1 FROM moves WHERE game_id = NEW.game_id AND version = NEW.version - 1)"
)
_COMPLAINT = "'a move cannot be stored without the one before it'"


def upgrade() -> None:
    _rebuild_tokens()
    _close_gaps()
    if op.get_bind().dialect.name == "sqlite":
        op.execute(
            f"CREATE TRIGGER moves_no_gap BEFORE INSERT ON moves WHEN {_IS_GAP} "
            f"BEGIN SELECT RAISE(ABORT, {_COMPLAINT}); END"
        )
        return
    op.execute(
        f"CREATE OR REPLACE FUNCTION moves_no_gap() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN IF {_IS_GAP} "
        f"THEN RAISE integrity_constraint_violation USING MESSAGE = {_COMPLAINT}; END IF; RETURN NULL; END $$"
    )
    op.execute("CREATE TRIGGER moves_no_gap AFTER INSERT ON moves FOR EACH ROW EXECUTE FUNCTION moves_no_gap()")


def _rebuild_tokens() -> None:
    """SQLite cannot alter a primary key."""
    op.execute("CREATE TABLE old_tokens AS SELECT digest, game_id, seat FROM tokens")
    op.drop_table("tokens")
    op.create_table(
        "tokens",
        sa.Column("digest", sa.Text, primary_key=True),
        sa.Column("game_id", sa.Text, sa.ForeignKey("games.id", ondelete="CASCADE"), primary_key=True, index=True),
        sa.Column("seat", sa.Integer),
        sa.Column("phone", sa.Text),
    )
    op.execute("INSERT INTO tokens (digest, game_id, seat) SELECT digest, game_id, seat FROM old_tokens")
    op.drop_table("old_tokens")


def _close_gaps() -> None:
    """A log was replayed in order whatever its numbers, so with its moves renumbered it reads as it did."""
    connection = op.get_bind()
    gapped = sa.text("SELECT game_id FROM moves GROUP BY game_id HAVING count(*) <> max(version) + 1")
    versions = sa.text("SELECT version FROM moves WHERE game_id = :game ORDER BY version")
    renumber = sa.text("UPDATE moves SET version = :place WHERE game_id = :game AND version = :version")
    for game in connection.scalars(gapped).all():
        for place, version in enumerate(connection.scalars(versions, {"game": game}).all()):
            connection.execute(renumber, {"game": game, "version": version, "place": place})
