from contextlib import contextmanager

import pytest

from tests.service.table.footage import CARD, packed


class Game:
    """A game of «Всё на ладони» on an in-process client. Seat None is the host."""

    def __init__(self, client, players=("Anna", "Boris", "Vera", "Gleb"), game="ladon"):
        self.client = client
        self.created = client.post("/v1/games", json={"game": game, "players": players}).json()
        self.path = f"/v1/games/{self.created['id']}"

    def token(self, seat=None):
        return self.created["host_token"] if seat is None else self.created["seats"][seat]["token"]

    def headers(self, seat=None):
        return {"Authorization": f"Bearer {self.token(seat)}"}

    def view(self, seat=None):
        return self.client.get(self.path, headers=self.headers(seat)).json()

    def move(self, seat=None, /, **move):
        return self.client.post(f"{self.path}/moves", json=move, headers=self.headers(seat)).raise_for_status().json()

    def begin(self, symbol=3):
        self.move(self.view()["first"], type="ready", card=CARD, symbol=symbol)

    def to_answers(self):
        while self.view()["phase"] == "draw":
            self.move(type="skip")
        self.move(self.view()["first"], type="decide", again=False)

    def to_reveal(self, answer=3):
        self.to_answers()
        for seat in self.view()["waiting"]:
            self.move(type="guess", seat=seat, symbol=answer)
        return self.view()


class Page:
    """A page's end of a camera socket. It waits for each frame to be read before it sends the next."""

    def __init__(self, socket, wishes):
        self.socket, self.sent, self.reports = socket, 0, []
        self.socket.send_json(wishes)

    def until(self, condition):
        while True:
            self.reports.append(report := self.socket.receive_json())
            if condition(report):
                return report

    def send(self, message):
        self.socket.send_bytes(message)
        self.sent += 1
        return self.until(lambda report: report["taken"] == self.sent)

    def show(self, frames, later=0.0):
        return [self.send(packed(frame, later)) for frame in frames]


@pytest.fixture
def new_game():
    return Game


@pytest.fixture
def game(client):
    return Game(client)


@pytest.fixture
def connect():
    """`with connect(client, path, **wishes) as page`."""

    @contextmanager
    def connect(client, path, **wishes):
        with client.websocket_connect(path) as socket:
            yield Page(socket, wishes)

    return connect
