"""Labelled gestures, their counts, and the models trained on them."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "gestures",
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("id", sa.Text, nullable=False, unique=True),
        sa.Column("record", sa.Text, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("label", sa.Text),
        sa.Column("writer", sa.Text, nullable=False),
        sa.Column("certainty", sa.Double, nullable=False),
        sa.Column("doubt", sa.Text),
        sa.Column("clip", sa.Text),
    )
    op.create_index("gestures_queue", "gestures", ["state", "certainty", "number"])
    op.create_index("gestures_by_state", "gestures", ["state", "number"])
    op.create_index("gestures_by_label", "gestures", ["label", "state", "number"])
    op.create_index("gestures_by_writer", "gestures", ["writer", "number"])
    op.create_index("gestures_in_doubt", "gestures", ["doubt", "number"])
    op.create_table(
        "gesture_tallies",
        sa.Column("kind", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("total", sa.Integer, nullable=False),
        sa.Column("waiting", sa.Integer, nullable=False),
        sa.Column("confirmed", sa.Integer, nullable=False),
        sa.Column("marked", sa.Integer, nullable=False),
    )
    op.create_index("gesture_tallies_by_size", "gesture_tallies", ["kind", "total"])
    op.create_table(
        "model_versions",
        sa.Column("version", sa.Text, primary_key=True),
        sa.Column("created", sa.Double, nullable=False),
        sa.Column("sha256", sa.Text, nullable=False),
        sa.Column("report", sa.Text, nullable=False),
    )
    learning = op.create_table(
        "learning",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("revision", sa.BigInteger, nullable=False),
        sa.Column("checked", sa.BigInteger, nullable=False),
        sa.Column("promoted", sa.Text, nullable=False),
    )
    op.bulk_insert(learning, [{"id": 1, "revision": 0, "checked": 0, "promoted": "[]"}])
