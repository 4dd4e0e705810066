"""``ladon sittings``."""

from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ladon.bench.figures import table
from ladon.cli.options import DataOption, DbOption, JsonOption, YesOption, confirm
from ladon.cli.output import print_json, print_result, progress_bar, tell
from ladon.cli.providing import InFolder, MaybeEmpty, Stored, to_add_to
from ladon.cli.root import group
from ladon.datasets.data_folder import check_output
from ladon.datasets.files import written_whole

if TYPE_CHECKING:
    from ladon.labelling.retracking import Comparison
    from ladon.labelling.sittings.takes import Sitting

IdArgument = Annotated[str, typer.Argument(metavar="ID", help="From `ladon sittings list`.")]

_ROWS = [
    ("Drawings read right", "drawn", "right"),
    ("Drawings not found", "drawn", "no_drawing"),
    ("Drawings made up, in clips with none", "blank", "made_up"),
    ("Corrected touching frames: fingertip found", "touching_frames", "tips_found"),
    ("Corrected touching frames: touch found", "touching_frames", "touches_found"),
    ("Other corrected frames: touch made up", "other_frames", "touches_made_up"),
]

sittings = group("sittings", "List, share and track again the sittings of `ladon label`.")


@sittings.command("list")
def list_sittings(workspace: InFolder, as_json: JsonOption = False) -> None:
    """List the sittings, newest first."""
    from ladon.labelling.sittings.sitting_folders import Sittings
    from ladon.labelling.sittings.sitting_report import report_on

    sittings = Sittings(workspace)
    found = [(sitting, report_on(sittings.summaries(sitting.id))) for sitting in sittings.all()]
    if as_json:
        print_json([sitting.model_dump(exclude={"plan"}) | {"report": r.model_dump()} for sitting, r in found])
    elif found:
        rows = [
            (s.id, s.drawer, s.palm, f"{r.drawn + r.blank} of {len(s.plan)}", f"{r.right} of {r.drawn}", r.corrected)
            for s, r in found
        ]
        print(table(["sitting", "drawer", "palm", "takes", "read right", "corrected"], rows))
    else:
        print("There are no sittings. `ladon label` records one.")


@sittings.command("show")
def show_sitting(workspace: InFolder, sitting_id: IdArgument, as_json: JsonOption = False) -> None:
    """Say how well a sitting was read, what to change, and where its clips are."""
    from ladon.labelling.sittings.sitting_folders import Sittings
    from ladon.labelling.sittings.sitting_report import report_on

    sittings = Sittings(workspace)
    sitting, folder = sittings.get(sitting_id), sittings.folder(sitting_id)
    report = report_on(sittings.summaries(sitting_id))
    if as_json:
        print_json(sitting.model_dump(exclude={"plan"}) | {"report": report.model_dump(), "folder": str(folder)})
        return
    print(f"{sitting.drawer} drew on the palm of {sitting.palm}. {_consent(sitting)}\n")
    print(f"Read right: {report.right} of {report.drawn}. Sure: {report.sure}, wrongly in {report.sure_but_wrong}.")
    print(f"Drawings made up: {report.made_up}, in {report.blank} takes with none.\n")
    rows = [(score.variety.replace("_", " "), score.takes, score.right) for score in report.varieties]
    print(table(["", "takes", "right"], rows))
    for advice in report.advice_in_words():
        print(f"- {advice}")
    print(f"\nIts clips are in {folder}")


@sittings.command("export")
def export_sitting(
    workspace: Stored,
    sitting_id: IdArgument,
    out: Annotated[Path, typer.Argument(metavar="FILE", help="The ZIP file to write.")],
    whole: Annotated[bool, typer.Option("--whole", help="If whole pictures were kept, do not crop them.")] = False,
) -> None:
    """Write a sitting as one archive, cropped to the hands, with its consent. It is sent nowhere."""
    from ladon.labelling.sittings.sitting_archive import export_archive
    from ladon.labelling.sittings.sitting_folders import Sittings

    with written_whole(check_output(out)) as draft, draft.open("wb") as file:
        is_cropped = Sittings(workspace).get(sitting_id).cropped or not whole
        export_archive(workspace, sitting_id, file, whole=whole)
    tell(f"Wrote {out}, {'cropped to the hands' if is_cropped else 'with whole pictures'}.")


@sittings.command("import")
def import_sitting(
    path: Annotated[Path, typer.Argument(metavar="FILE", help="An archive from `ladon sittings export`.")],
    data: DataOption = None,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Import another installation's sitting, whole or not at all."""
    from ladon.labelling.folder_import import opened_to_import
    from ladon.labelling.sittings.sitting_archive import import_archive
    from ladon.labelling.sittings.sitting_folders import Sittings

    with opened_to_import(path) as file, to_add_to(data, db) as workspace:
        imported = import_archive(workspace, file, str(path))
        folder = Sittings(workspace).folder(imported.id)
    if as_json:
        print_json(asdict(imported) | {"folder": str(folder)})
    elif imported.already:
        print(f"Sitting {imported.id} was there already, in {folder}")
    else:
        print(f"Imported sitting {imported.id}. Takes: {imported.takes}, in {folder}")


@sittings.command("delete")
def delete_sitting(workspace: Stored, sitting_id: IdArgument, yes: YesOption = False) -> None:
    """Delete a sitting's clips and corrections, and the gestures that it gave. On a terminal, it asks first."""
    from ladon.labelling.sittings.sitting_folders import Sittings

    confirm(f"Delete its {len(Sittings(workspace).summaries(sitting_id))} takes for good?", yes)
    Sittings(workspace).remove(sitting_id)
    print(f"Deleted sitting {sitting_id}.")


@sittings.command("retrack")
def retrack(
    workspace: MaybeEmpty,
    sitting_id: Annotated[str | None, typer.Argument(metavar="[ID]", help="One sitting. [default: all]")] = None,
    save: Annotated[bool, typer.Option("--save", help="Takes that nobody corrected keep what is seen now.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Track the kept clips again, of sittings and of gestures, and report before and after."""
    from ladon.labelling.retracking import Retracking

    with progress_bar() as show:
        found = Retracking(workspace, save=save).run(sitting_id, show)
    print_result(as_json, found.to_json(), _comparison(found, save))


def _consent(sitting: "Sitting") -> str:
    statement = "".join(letter if letter.isprintable() else " " for letter in sitting.consent.statement)
    return f"On {datetime.fromtimestamp(sitting.consent.at):%Y-%m-%d} both agreed: “{statement}”"


def _comparison(found: "Comparison", save: bool) -> str:
    rows = [
        (title, found.totals[total], found.before[figure], found.after[figure])
        for title, total, figure in _ROWS
        if found.totals[total]
    ]
    lists = {"Mended": found.mended, "Broken": found.broken, "Left out": found.left_out}
    return "\n".join(
        [
            table(["", "of", "before", "after"], rows),
            *(f"{title}: {name}" for title, names in lists.items() for name in names),
            f"Takes saved: {found.saved}." if save else "Nothing was changed.",
        ]
    )
