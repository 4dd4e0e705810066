"""Imports that show all at once, and deleted writers that work under way cannot bring back."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("gestures", sa.Column("part_of", sa.Text))
    op.create_index("gestures_by_import", "gestures", ["part_of"])
    op.create_table(
        "gesture_imports",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("touched", sa.Double, nullable=False),
    )
    op.create_table(
        "deleted_writers",
        sa.Column("checksum", sa.Text, primary_key=True),
        sa.Column("revision", sa.BigInteger, nullable=False),
    )
