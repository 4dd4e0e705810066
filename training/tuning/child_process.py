"""Training in a process of its own, so that a service's games keep their interpreter and never load PyTorch.

The parent writes the request as one line of JSON. The child answers in lines: progress, then a report or an error.
"""

import json
import os
import subprocess
import sys
from contextlib import redirect_stdout
from pathlib import Path

from ladon.datasets.errors import BadInput, Conflict
from ladon.referee.workspace import Workspace
from ladon.training.tuning.tuning_run import Progress, Report, train


def train_in_child_process(workspace: Workspace, seed: int, steps: int | None, progress: Progress) -> Report:
    """As ``train``. If ``progress`` raises, the child is ended, and its checkpoint stays."""
    # Not as arguments, where a database's password would show in the list of processes.
    request = {"data_dir": str(workspace.data_dir), "db_url": workspace.db_url, "seed": seed, "steps": steps}
    command = [sys.executable, "-P", "-m", __name__]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as child:
        assert child.stdin and child.stdout
        try:
            print(json.dumps(request), file=child.stdin, flush=True)
            for line in child.stdout:
                match json.loads(line):
                    case {"report": dict(report)}:
                        return report
                    case {"error": error, "code": code}:
                        raise Conflict(error, code=code)
                    case {"share": share, "stage": stage}:
                        progress(share, stage)
            raise Conflict(f"training ended early, with exit code {child.wait()}; the server's log has the cause")
        finally:
            child.kill()


def _serve_parent() -> None:
    """If the parent dies, the next line written ends this process too."""
    request, parent = json.loads(sys.stdin.readline()), sys.stdout
    if hasattr(os, "nice"):
        os.nice(10)

    def send(**message: object) -> None:
        print(json.dumps(message), file=parent, flush=True)

    def progress(share: float, stage: str) -> None:
        send(share=share, stage=stage)

    try:
        with redirect_stdout(sys.stderr), Workspace(Path(request["data_dir"]), request["db_url"]) as workspace:
            report = train(workspace, request["seed"], request["steps"], progress)
    except (BadInput, OSError) as error:
        send(error=str(error), code=error.code if isinstance(error, BadInput) else None)
    else:
        send(report=report)


if __name__ == "__main__":
    _serve_parent()
