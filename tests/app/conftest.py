import json
from itertools import islice

import pytest
from typer.testing import CliRunner

from ladon.cli import build_app
from ladon.datasets.demo_round import CLIPS
from tests.videos import empty_table, images_of, picture_bytes


class Ladon:
    """The command line, in this process."""

    def __call__(self, *arguments, exit_code=0):
        result = CliRunner().invoke(build_app(), [str(argument) for argument in arguments], catch_exceptions=False)
        assert result.exit_code == exit_code, result.output
        return result

    def json(self, *arguments):
        return json.loads(self(*arguments, "--json").stdout)

    def json_lines(self, *arguments):
        return [json.loads(line) for line in self(*arguments, "--json").stdout.splitlines()]

    def refusal(self, *arguments):
        """The one line with which bad input is turned away."""
        result = self(*arguments, exit_code=2)
        assert result.stdout == ""
        (line,) = result.stderr.splitlines()
        return line


@pytest.fixture
def ladon():
    return Ladon()


@pytest.fixture(scope="session")
def no_hands(tmp_path_factory):
    return empty_table(tmp_path_factory.mktemp("videos") / "empty.mp4")


@pytest.fixture(scope="session")
def first_link():
    """Its frames. The finger is away for the first ten, and on the palm at the sixtieth."""
    return list(islice(images_of(CLIPS[0]), 61))


@pytest.fixture
def touching_picture(tmp_path, first_link):
    path = tmp_path / "палец.png"
    path.write_bytes(picture_bytes(first_link[60], "PNG"))
    return path
