"""A training report in plain words."""

from collections.abc import Mapping
from typing import Any

_SPLITS = {
    "writer": "Split by writer",
    "sitting": "Split by sitting, since there are fewer than three writers (so the gain for other people is unknown)",
    "gesture": (
        "Split by gesture, since there are fewer than three writers and only one sitting "
        "(so the gain for other people, or on another day, is unknown)"
    ),
}
_VERDICTS = {
    "better": "{version} takes over. `ladon models rollback` goes back.",
    "not_better": "{version} is not better on the held-back gestures, so {compared_with} goes on serving.",
    "worse_on_general": "{version} is worse on general symbols, so {compared_with} goes on serving.",
}


def summary(report: Mapping[str, Any]) -> str:
    split, held_back, general = report["split"], report["held_back"], report["general"]
    rows = [
        ("Errors", "trials", "before", "after"),
        ("held-back gestures", held_back["trials"], held_back["before"]["errors"], held_back["after"]["errors"]),
        ("  the tracker's", "", held_back["before"]["tracker_errors"], held_back["after"]["tracker_errors"]),
        ("general symbols", general["trials"], general["before"]["errors"], general["after"]["errors"]),
    ]
    table = "".join(f"{name:<20}{trials:>8}{before:>8}{after:>8}\n" for name, trials, before, after in rows)
    return (
        f"{_SPLITS[split['by']]}.\n"
        f"Learned from {_side(split['learned'])}; held back {_side(split['held_back'])}.\n\n{table}\n"
        f"Of the general trials it mended {general['mended']} and broke {general['broken']}.\n"
        f"The ONNX file differs from the trained network by at most {report['export_difference']:.1e}.\n"
    ) + _VERDICTS[report["verdict"]].format_map(report)


def _side(counts: Mapping[str, int]) -> str:
    return f"{counts['gestures']:,} gestures (writers: {counts['writers']:,}, sittings: {counts['sittings']:,})"
