"""The options of the commands that read gesture files. They become a ``ReadOptions``."""

from typing import Annotated, Any

import typer


def _option(flag: str, metavar: str, text: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=text, rich_help_panel="Files that do not explain themselves")


ColumnsOption = Annotated[
    str | None, _option("--columns", "NAMES", "A table's columns in order, such as label,x,y,t; - skips one.")
]
TimeUnitOption = Annotated[
    str | None, _option("--time-unit", "UNIT", "Of a table's times: s, ms, us, ns, or none to leave them out.")
]
LabelFromOption = Annotated[
    str | None, _option("--label-from", "NAME", "Whose name labels a file that has no labels: file, folder or none.")
]
HandOption = Annotated[str | None, _option("--hand", "HAND", "In a table of landmarks, the one that draws.")]
SizeOption = Annotated[
    str | None, _option("--size", "WxH", "The picture that the points are fractions of, such as 1280x720.")
]
EncodingOption = Annotated[str | None, _option("--encoding", "NAME", "The text's, such as cp1250, if it is misread.")]
BlankLinesOption = Annotated[
    str | None, _option("--blank-lines", "WHAT", "What a blank line in a table ends: stroke, gesture or nothing.")
]
