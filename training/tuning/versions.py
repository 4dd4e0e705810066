"""Choosing by hand which model serves. Running services follow with no restart."""

from ladon.referee.active_model import load_model
from ladon.referee.workspace import Workspace


def use(workspace: Workspace, version: str) -> None:
    """The file is loaded first, so a corrupt one is refused and nothing changes."""
    load_model(workspace.models, version)
    workspace.models.promote(version)


def roll_back(workspace: Workspace, active: str | None = None) -> str:
    """Go back to the version that served before the active one, and give it. ``active`` is the one to leave."""
    models = workspace.models
    for earlier in models.promotion_history()[1:2]:
        load_model(models, earlier)
    models.roll_back(active)
    return models.active()
