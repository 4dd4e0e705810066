"""Alembic's entry point. ``Database.open`` hands it a connection that already holds the write lock."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], transactional_ddl=True)
context.run_migrations()
