"""What each game asks of the world outside its rules. A game that asks for nothing is not listed."""

from ladon.referee.palm_aids import WorkspaceAids
from ladon.referee.workspace import Workspace


def aids_of(workspace: Workspace) -> dict[str, object]:
    return {"ladon": WorkspaceAids(workspace)}
