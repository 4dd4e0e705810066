"""Which link a camera's drawing becomes. Observations are made by hand: no picture is needed."""

from contextlib import closing

import pytest
from sqlalchemy import event

from ladon.referee.links import LinkCamera, Place
from ladon.referee.running_games import Games
from ladon.store.tokens import Player
from ladon.vision.drawing import Drawing, Observation
from tests.service.playing import TRIANGLE


class Filmed:
    def __init__(self, games, workspace):
        new, match = games.create({"game": "ladon", "players": [*"abcd"]})
        self.games, self.host = games, games.authorise(new.id, new.host_token)
        self.ring = games.move(
            Player(new.id, match.state.round.first), {"type": "ready", "card": "blue-01", "symbol": 1}
        )["ring"]
        self.camera = LinkCamera(games, workspace, self.host)
        self.camera.see(Observation(0.0), is_new_stream=True)

    def move(self, type, **fields):
        self.games.move(self.host, {"type": type, **fields})

    def finish(self, start, end, behind=0.0):
        return self.camera.see(Observation(end, finished=Drawing(TRIANGLE, start, end)), False, behind)


@pytest.fixture
def filmed(workspace):
    with closing(Games(workspace)) as games:
        yield Filmed(games, workspace)


def test_a_frame_with_no_finished_drawing_asks_nothing_of_the_database(filmed, workspace):
    statements = []
    event.listen(workspace.database.engine, "before_cursor_execute", lambda *call: statements.append(call[2]))
    for frame in range(1, 30):
        assert filmed.camera.is_wanted()
        filmed.camera.see(Observation(frame / 30), is_new_stream=False)
    assert statements == []
    assert filmed.finish(0.5, 1) == Place(round=1, attempt=1, links=0)
    assert statements


def test_a_drawing_outlasts_a_new_name_but_not_its_drawer_leaving(filmed):
    filmed.move("rename", seat=0, name="Аня")
    assert filmed.finish(1, 2) == Place(1, 1, 0)
    filmed.camera.see(Observation(3.0), is_new_stream=False)
    filmed.move("leave", seat=filmed.ring[1])
    assert filmed.finish(4, 5) is None
    assert filmed.finish(6, 7) == Place(1, 1, 0), "the last player who felt the symbol draws it again"


def test_a_paused_game_wants_no_camera_and_takes_no_drawing(filmed):
    filmed.move("pause")
    assert not filmed.camera.is_wanted()
    assert filmed.finish(1, 2) is None


@pytest.mark.parametrize("frames_were_lost", [False, True])
def test_a_drawing_that_waited_in_the_backlog_at_a_skip_is_not_the_next_links(filmed, frames_were_lost):
    filmed.move("skip")
    filmed.camera.see(Observation(1.0), is_new_stream=False, behind=3.0)
    filmed.camera.see(Observation(2.6), is_new_stream=frames_were_lost, behind=3.0)
    assert filmed.finish(2.7, 3.9, behind=2.0) is None
    assert filmed.finish(4.5, 6) == Place(1, 1, 1)


def test_a_camera_that_is_behind_reads_one_link_after_another(filmed):
    assert [filmed.finish(1, 2, behind=3.0), filmed.finish(2.5, 3.5, behind=3.0)] == [Place(1, 1, 0), Place(1, 1, 1)]


def test_a_clock_that_starts_again_does_not_shut_the_link(filmed):
    assert filmed.finish(100, 101)
    filmed.camera.see(Observation(0.0), is_new_stream=True)
    assert filmed.finish(1, 2) == Place(1, 1, 1)
