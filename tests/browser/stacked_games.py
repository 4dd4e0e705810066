"""Games of «Смайлики» on a real server, whose shuffle came out as the test says."""

import json
from contextlib import closing, contextmanager

from ladon.rules.match import Match
from ladon.rules.smileys.cards import CARDS
from ladon.store.database import Database
from ladon.store.game_log import GameLog
from tests.rules.tables import world
from tests.servers import wait_until


class StackedGame:
    """``top_cards`` are six for each seat, the card that is turned up, and then the stock."""

    def __init__(self, server, players, top_cards, **options):
        self.server = server
        match, opening = Match.start({**options, "game": "smileys", "players": players}, world())
        order = list(dict.fromkeys([*top_cards.split(), *CARDS]))
        with self._log() as log:
            new = log.create("smileys", {**opening, "chance": [order]}, len(players))
        seats = [{"name": name, "token": token} for name, token in zip(match.players, new.seat_tokens, strict=True)]
        self.created = {"id": new.id, "host_token": new.host_token, "seats": seats}

    def now(self):
        with self._log() as log:
            return Match.replay(log.entries(self.created["id"]))

    def move(self, seat=None, /, **move):
        token = self.created["host_token"] if seat is None else self.created["seats"][seat]["token"]
        path, headers = f"/v1/games/{self.created['id']}/moves", {"Authorization": f"Bearer {token}"}
        return self.server.http.post(path, json=move, headers=headers).raise_for_status().json()

    def in_turn(self, seat, **play):
        wait_until(lambda: "play" in self.now().view(seat)["moves"], f"seat {seat} is to play")
        return self.move(seat, type="play", **play)

    def hand_url(self, seat):
        token = self.created["seats"][seat]["token"]
        return f"{self.server.url}/static/smileys/phone.html#id={self.created['id']}&token={token}"

    def as_the_tables(self):
        """A script that makes this the game which its browser's table screen shows."""
        return f"localStorage['ladon.smileys.game'] = JSON.stringify({json.dumps(self.created)})"

    @contextmanager
    def _log(self):
        with closing(Database.open(self.server.data_dir)) as database:
            yield GameLog(database)
