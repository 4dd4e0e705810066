"""The options of the commands that read gesture files."""

from typing import Annotated, Any

import typer

from ladon.cli.providing import From
from ladon.datasets.gestures.formats.read_options import ReadOptions


def _option(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text)


def _read_options(
    columns: Annotated[str | None, _option("NAMES", "A table's columns in order, as label,x,y,t; - skips one.")] = None,
    time_unit: Annotated[str | None, _option("UNIT", "Of a table's times: s, ms, us, ns or none.")] = None,
    label_from: Annotated[str | None, _option("NAME", "Whose name is the label: file, folder or none.")] = None,
    hand: Annotated[str | None, _option("WHICH", "In a table of landmarks, the hand that draws.")] = None,
    size: Annotated[str | None, _option("WxH", "The picture that the points are fractions of, as 1280x720.")] = None,
    blank_lines: Annotated[str | None, _option("WHAT", "What one ends in a table: stroke, gesture or nothing.")] = None,
    encoding: Annotated[str | None, _option("NAME", "The text's, such as cp1250, if it is misread.")] = None,
) -> ReadOptions:
    return ReadOptions(columns, time_unit, label_from, hand, size, blank_lines, encoding)


Reading = Annotated[ReadOptions, From(_read_options)]
