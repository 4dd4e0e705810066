"""``ladon doctor``."""

from typing import Annotated

import typer

from ladon.cli.options import JsonOption
from ladon.cli.output import print_json
from ladon.cli.providing import InFolder
from ladon.cli.root import app
from ladon.doctor.installation import examine


@app.command()
def doctor(
    workspace: InFolder,
    camera: Annotated[
        str | None,
        typer.Option(metavar="SOURCE", help="A camera's number, a stream's URL or a recording. [default: the first]"),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Check the installation, the camera and the light.

    Hold an open palm where you will play while it looks, for four seconds. It exits with 1 if Ladon cannot run.
    """
    findings = []
    for finding in examine(workspace.data_dir, camera):
        findings.append(finding)
        if not as_json:
            verdict = finding.verdict if finding.verdict == "ok" else finding.verdict.upper()
            print(f"{verdict:<6}  {finding.check:<9}  {finding.message}", flush=True)
    if as_json:
        print_json({"findings": findings})
    if any(finding.verdict == "broken" for finding in findings):
        raise typer.Exit(1)
