from dataclasses import replace

from ladon.rules.engine import HOST
from tests.rules.tables import Table, strokes


class Ring(Table):
    """Seats are named by their place from the first player, and the die is 3."""

    def seat(self, place):
        return self.match.state.round.seats[place]

    def of_edition(self, edition):
        self.log[0]["options"] = {**self.log[0]["options"], "edition": edition}
        self.match = self.replayed()
        return self

    def roll(self, face):
        state = self.match.state
        self.match = replace(self.match, state=replace(state, round=replace(state.round, rolled=face, die=face)))
        return self

    def ready(self):
        self.roll(3).move(self.seat(0), "ready")
        return self

    def draw(self, *links):
        for link in links:
            if link == "skip":
                self.move(HOST, "skip")
            else:
                self.move(self.view()["drawer"], "draw", strokes=link if isinstance(link, dict) else strokes(link))
        return self

    def decide(self, again=False):
        self.move(self.seat(0), "decide", again=again)
        return self

    def guess(self, *symbols):
        for seat, symbol in zip(self.view()["asked"], symbols, strict=True):
            self.move(seat, "guess", symbol=symbol)
        return self

    def perfect_round(self):
        return self.ready().draw(3, 3, 3, 3).decide().guess(3, 3, 3)
