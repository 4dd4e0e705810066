"""kill -9, a second process, and a full disk. ``--full`` makes it 50 kills on each database."""

import json
import random
import sys
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from sqlalchemy import event, text
from websockets.sync.client import connect

from tests.servers import PATIENCE, wait_until
from tests.service.playing import Table, refusal


class Evening:
    """Plays game after game until the server dies, and remembers all that it was told."""

    def __init__(self, http):
        self.tables = [Table(http)]
        self.acknowledged = []
        self.unanswered = None

    def play(self):
        try:
            while True:
                if self.tables[-1].view()["phase"] == "over":
                    self.tables.append(Table(self.tables[-1].http))
                self.unanswered = (self.tables[-1], *self.tables[-1].next_move(), uuid.uuid4().hex)
                self.send_unanswered()
        except httpx.TransportError:
            pass

    def send_unanswered(self):
        table, seat, move, key = self.unanswered
        reply = table.send(seat, move, key)
        assert reply.status_code == 200, reply.text
        self.acknowledged.append((*self.unanswered, reply.json()))
        self.unanswered = None

    def resume(self, http):
        """Every acknowledged move is there. One in flight may be, and its retry leaves it there exactly once."""
        for table in self.tables:
            table.http = http
            assert 0 <= table.view()["version"] - self.moves_at(table) <= (self.unanswered is not None)
        if self.unanswered:
            self.send_unanswered()
        assert [table.view()["version"] for table in self.tables] == [self.moves_at(table) for table in self.tables]

    def moves_at(self, table):
        return sum(made[0] is table for made in self.acknowledged)


def test_kill_9_during_play_loses_no_acknowledged_move(start_server, db_url, full_size):
    options = ("--db", db_url) if db_url else ()
    server = start_server(*options)
    evenings = [Evening(server.http) for _ in range(3)]
    chance = random.Random(9)

    def moves_made():
        return sum(len(evening.acknowledged) for evening in evenings)

    for _ in range(50 if full_size else 2):
        enough = moves_made() + chance.randint(3, 15)
        with ThreadPoolExecutor(len(evenings)) as pool:
            playing = [pool.submit(evening.play) for evening in evenings]
            wait_until(lambda goal=enough, jobs=playing: moves_made() >= goal or jobs[0].done(), "they have played")
            server.kill()
        for job in playing:
            job.result()
        server = start_server(*options)
        for evening in evenings:
            evening.resume(server.http)

    assert moves_made() >= 6
    print(f"{moves_made()} acknowledged moves")
    for evening in evenings:
        for table, seat, move, key, first_reply in evening.acknowledged:
            assert table.send(seat, move, key).json() == first_reply


def test_with_two_processes_a_game_goes_on_when_either_is_killed(start_server, postgresql):
    options = ("--db", postgresql.new_database())
    mover = start_server(*options)
    table = Table(mover.http, players=["a", "b"])
    for round_ in (1, 2):  # First the process that made the game dies, and then the one that took it over.
        survivor = start_server(*options)
        with connect(f"{survivor.ws_url}{table.path}/live") as socket:
            socket.send(json.dumps({"token": table.tokens[None]}))
            assert json.loads(socket.recv(PATIENCE)) == table.view()
            for _ in range(2):
                table.step()
                assert json.loads(socket.recv(PATIENCE)) == table.view()
            mover.kill()
            mover, table.http = survivor, survivor.http
            table.step()
            assert json.loads(socket.recv(PATIENCE)) == table.view()
        assert table.play_until("look")["stars"] == [1] * round_


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can limit another process's files")
def test_a_process_that_can_write_no_more_refuses_moves_and_recovers(start_server, workspace):
    import resource

    server = start_server()
    table = Table(server.http)
    before = table.step()
    seat, move = table.next_move()
    # A few bytes more than the log holds, so that the write fails half-way.
    room = (server.data_dir / "ladon.db-wal").stat().st_size + 100
    unlimited = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (room, unlimited[1]))
    assert "disk" in refusal(table.send(seat, move, key="k"), 503)
    assert "disk" in refusal(server.http.post("/v1/games", json={"game": "ladon", "players": ["a", "b"]}), 503)
    too_big = {"video": bytes(room + 2_000_000)}
    assert "disk" in refusal(server.http.post("/v1/recognize/video", files=too_big, data={"card": "blue-07"}), 503)
    assert table.view(seat) == before

    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, unlimited)
    assert table.send(seat, move, key="k").json()["version"] == 2
    server.kill()
    with workspace.database.engine.connect() as connection:
        assert connection.scalar(text("PRAGMA integrity_check")) == "ok"
        assert connection.scalar(text("SELECT count(*) FROM moves")) == 3


def fill_the_disk(database):
    """Make the database itself report a full disk. Gives the function that frees it."""
    if not database.shared:
        full = threading.Event()
        full.set()

        @event.listens_for(database.engine, "checkout")
        def limit(connection, *_):
            connection.execute(f"PRAGMA max_page_count = {1 if full.is_set() else 2**30}")

        return full.clear

    def run(statement):
        with database.write() as connection:
            connection.execute(text(statement))

    complain = "RAISE disk_full USING MESSAGE = 'could not extend file: No space left on device'"
    run(f"CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN {complain}; END $$")
    run("CREATE TRIGGER no_room BEFORE INSERT ON moves EXECUTE FUNCTION no_room()")
    return lambda: run("DROP TRIGGER no_room ON moves")


def test_a_move_that_a_full_database_refuses_is_shown_to_nobody(make_client, db_url):
    client = make_client(db_url=db_url)
    table = Table(client)
    table.step()
    long_line = {"type": "draw", "strokes": [[[x, x] for x in range(5000)]]}
    with client.websocket_connect(f"{table.path}/live") as socket:
        socket.send_json({"token": table.tokens[None]})
        before = socket.receive_json()
        make_room = fill_the_disk(client.app.state.services.workspace.database)
        assert "disk is full" in refusal(table.send(None, long_line), 503)
        assert table.view() == before
        make_room()
        after = table.move(None, "skip")
        assert socket.receive_json() == after
    assert (after["version"], after["links"]) == (2, 1)
