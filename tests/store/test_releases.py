"""What people stored with an earlier release opens in this one, and reads the same."""

import json
import shutil
from pathlib import Path

import pytest

from tests.service.playing import TRIANGLE, bearer

RELEASES = sorted(path.parent for path in Path(__file__).with_name("releases").glob("*/expected.json"))


def as_then(now, then):
    """``now`` without the fields that later releases have added."""
    if isinstance(now, dict) and isinstance(then, dict):
        if "table_moves" in then and "table_moves" in now:  # The host may have gained moves, too.
            now = now | {"table_moves": [move for move in now["table_moves"] if move in then["table_moves"]]}
        return {name: as_then(now[name], then[name]) for name in then if name in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return [as_then(*pair) for pair in zip(now, then, strict=True)]
    return now


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def expected(request, data_dir):
    shutil.copytree(request.param / "data", data_dir)
    return json.loads((request.param / "expected.json").read_bytes())


def test_an_old_data_folder_reads_the_same_and_its_game_goes_on(expected, client, remote):
    for call in expected["calls"]:
        assert as_then(client.request(**call["request"]).json(), call["reply"]) == call["reply"], call["request"]
    gestures = [json.loads(line) for line in client.get("/v1/gestures/export").text.splitlines()]
    assert len(gestures) >= 3
    assert as_then(gestures, expected["gestures"]) == expected["gestures"]
    assert {"name": "дом/крыша", "strokes": TRIANGLE} in client.get("/v1/symbols").json()
    assert remote.get("/metrics", headers=bearer(expected["key"])).status_code == 200

    last_move = expected["calls"][0]["request"]
    host = {"Authorization": last_move["headers"]["Authorization"]}
    assert client.post(last_move["url"], json={"type": "next"}, headers=host).json()["round"] == 3
