"""Clients that the usual generators make from our OpenAPI document."""

import importlib
import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.landmarks import SHAPES, triangle_frames
from tests.service.playing import TRIANGLE
from tests.symbols import encoded, picture_of

NODE_MODULES = Path(__file__).parents[2] / "node_modules"


def run(*command, cwd):
    done = subprocess.run([*map(str, command)], cwd=cwd, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture(scope="module")
def folder(server, tmp_path_factory):
    made = tmp_path_factory.mktemp("clients")
    (made / "openapi.json").write_bytes(server.http.get("/openapi.json").content)
    return made


@pytest.fixture(scope="module")
def call(server, folder):
    """`call("games.view_game", token, ...)` gives the parsed reply. `call.models` is the client's own module."""
    pytest.importorskip("openapi_python_client", reason="openapi-python-client is not installed")
    (folder / "config.json").write_text(json.dumps({"post_hooks": []}))
    options = ["--path=openapi.json", "--meta=none", "--output-path=generated", "--config=config.json"]
    # A warning means that it left a route or a schema out.
    run(sys.executable, "-m", "openapi_python_client", "generate", *options, "--fail-on-warning", cwd=folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        client = importlib.import_module("generated").Client(server.url).set_httpx_client(server.http)

        def call(operation, token=None, **arguments):
            server.http.headers.update({"Authorization": f"Bearer {token}"} if token else {})
            try:
                return importlib.import_module(f"generated.api.{operation}").sync(client=client, **arguments)
            finally:
                server.http.headers.pop("Authorization", None)

        call.models = importlib.import_module("generated.models")
        call.File = importlib.import_module("generated.types").File
        yield call


def test_a_python_client_plays_a_round(call):
    models = call.models
    new = models.NewLadonGame.from_dict({"game": "ladon", "players": ["Аня", "Борис"]})
    assert new.to_dict().keys() == {"game", "players"}
    game = call("games.create_game", body=new)

    def view(seat):
        return call("games.view_game", game.seats[seat].token, game_id=game.id)

    def move(seat, kind, **fields):
        return call("games.make_move", game.seats[seat].token, game_id=game.id, body=kind.from_dict(fields))

    first = view(0).first
    secret, hidden = view(first), view(1 - first)
    assert (hidden.die, hidden.card) == (None, None)
    for die in (3, "?"):
        assert models.LadonView.from_dict({**secret.to_dict(), "die": die}).die == die
    number = 1 if secret.die == "?" else secret.die
    assert "ready" in [legal.value for legal in secret.moves]
    move(first, models.ReadyMove, type="ready", symbol=number)
    for drawer in (first, 1 - first):
        move(drawer, models.DrawMove, type="draw", strokes=secret.card.symbols[number - 1].strokes)
    move(first, models.DecideMove, type="decide", again=False)
    revealed = move(1 - first, models.GuessMove, type="guess", symbol=number)
    assert (revealed.phase.value, revealed.stars) == ("reveal", [1])
    assert [link.symbol for link in revealed.chain] == [number, number]
    refused = move(first, models.DecideMove, type="decide", again=False)
    assert refused.type_ is models.ProblemType("urn:ladon:problem:not-legal-now")


def test_a_python_client_recognises_and_uploads(call):
    models = call.models
    asked = models.StrokesToRecognize(strokes=TRIANGLE, symbols=SHAPES)
    assert call("recognition.recognize", body=asked).name == "ladon/triangle"
    track = models.TrackToRecognize.from_dict({"symbols": SHAPES, "frames": triangle_frames()})
    assert [found.symbol for found in call("recognition.recognize_track", body=track).drawings] == [2]
    picture = call.File(io.BytesIO(encoded(picture_of(TRIANGLE))), "still.png")
    upload = models.BodyRecognizeVideo(video=picture, symbols=json.dumps(SHAPES))
    found = call("recognition.recognize_video", body=upload)
    assert (found.reason, found.all_, len(found.probabilities)) == (models.Doubt.NO_HANDS, [], 3)


def test_a_typescript_client_type_checks(folder):
    tools = NODE_MODULES / ".bin"
    if not (tools / "openapi-typescript").exists():
        pytest.skip("the TypeScript tools are not installed: run `npm ci`")
    run(tools / "openapi-typescript", "openapi.json", "--output=ladon.d.ts", cwd=folder)
    (folder / "client.ts").write_bytes(Path(__file__).with_name("typed_client.ts").read_bytes())
    run(tools / "tsc", "--noEmit", "--strict", "--skipDefaultLibCheck", "--lib", "es2022", "client.ts", cwd=folder)


def test_what_the_live_socket_sends_fits_its_published_schema(client):
    jsonschema = pytest.importorskip("jsonschema_rs", reason="schemathesis is not installed")
    document = client.get("/openapi.json").json()
    sent = [{"symbols": SHAPES}, *triangle_frames(), {"type": "ping"}, {"type": "end"}]
    with client.websocket_connect("/v1/recognize/live") as socket:
        for message in sent:
            socket.send_json(message)
        received = [socket.receive_json() for _ in range(len(sent) + 1)]
    assert {message["type"] for message in received} == {"ready", "frame", "recognition", "pong", "end"}
    for way, messages in {"send": sent, "receive": received}.items():
        schema = document["x-websockets"]["/v1/recognize/live"][way]
        validator = jsonschema.Draft202012Validator({**schema, "components": document["components"]})
        for message in messages:
            validator.validate(message)
    assert not validator.is_valid({"type": "frame"})
