"""Playing a game over REST, with any client: in this process, or against a real server."""

TRIANGLE = [[[0, 100], [50, 0], [100, 100], [0, 100]]]
FOUR = ["Аня", "Борис", "Вера", "Глеб"]


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def refusal(reply, status):
    """The detail of a reply that must be a well-formed problem with this status."""
    assert reply.status_code == status, reply.text
    assert reply.headers["content-type"] == "application/problem+json"
    problem = reply.json()
    assert problem["status"] == status
    assert problem["type"].startswith("urn:ladon:problem:")
    return problem["detail"]


class Table:
    """One game. A seat of None is the host."""

    def __init__(self, http, game="ladon", players=FOUR, **options):
        self.http = http
        reply = http.post("/v1/games", json={"game": game, "players": players, **options})
        assert reply.status_code == 201, reply.text
        self.created = reply.json()
        self.id = self.created["id"]
        self.path = f"/v1/games/{self.id}"
        self.tokens = {None: self.created["host_token"], **dict(enumerate(s["token"] for s in self.created["seats"]))}

    def view(self, seat=None):
        reply = self.http.get(self.path, headers=bearer(self.tokens[seat]))
        assert reply.status_code == 200, reply.text
        return reply.json()

    def send(self, seat, move, key=None):
        headers = {**bearer(self.tokens[seat]), **({"Idempotency-Key": key} if key else {})}
        return self.http.post(f"{self.path}/moves", json=move, headers=headers)

    def move(self, seat, /, type, **fields):
        reply = self.send(seat, {"type": type, **fields})
        assert reply.status_code == 200, reply.text
        return reply.json()

    def next_move(self):
        """In «ладонь», the seat and the move of a team that makes no mistake."""
        view = self.view(self.view()["first"])
        match view["phase"]:
            case "look":
                return view["first"], {"type": "ready", **({"symbol": 2} if view["die"] == "?" else {})}
            case "draw":
                return view["drawer"], {"type": "draw", "strokes": view["card"]["symbols"][view["die"] - 1]["strokes"]}
            case "decide":
                return view["first"], {"type": "decide", "again": False}
            case "guess":
                return view["waiting"][0], {"type": "guess", "symbol": view["die"]}
        return None, {"type": "next"}

    def step(self):
        seat, move = self.next_move()
        return self.move(seat, **move)

    def play_until(self, phase):
        while self.step()["phase"] != phase:
            pass
        return self.view()
