"""What ``/v1/recognize`` is measured against: a bare FastAPI route that runs $P, with no guard, limit or log."""

import socket
from typing import Any

import uvicorn
from fastapi import FastAPI
from pydantic import BaseModel

from ladon.bench.dollar_p import cloud, dollar_p
from ladon.datasets.cards.library import CardLibrary


class Drawing(BaseModel):
    card: str | dict[str, Any]
    strokes: list[list[list[float]]]


def create_app() -> FastAPI:
    app = FastAPI()
    known = {card.id: [cloud(symbol.strokes) for symbol in card.symbols] for card in CardLibrary().cards()}

    @app.post("/v1/recognize")
    def recognize(drawing: Drawing) -> dict[str, int]:
        card = drawing.card
        clouds = known[card] if isinstance(card, str) else [cloud(symbol["strokes"]) for symbol in card["symbols"]]
        return {"symbol": dollar_p(clouds, drawing.strokes)}

    return app


if __name__ == "__main__":
    server = uvicorn.Server(uvicorn.Config(create_app(), log_level="warning", timeout_keep_alive=600))
    with socket.create_server(("127.0.0.1", 0)) as listening:
        listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        print(f"http://127.0.0.1:{listening.getsockname()[1]}", flush=True)
        server.run([listening])
