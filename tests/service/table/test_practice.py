import base64
import json

import pytest
from starlette.testclient import WebSocketDenialResponse
from typer.testing import CliRunner

from ladon.cli import build_app
from ladon.datasets import demo_round
from ladon.vision.frames.pictures import decode_picture
from tests.service.table import footage

PRACTICE = "/v1/table/practice"
TASK = {"id": "one", "card": footage.CARD, "answer": demo_round.DRAWN[0]}


def test_a_known_symbol_is_scored_and_nothing_is_kept(client, connect, data_dir):
    with connect(client, PRACTICE, source="page", task=TASK) as page:
        reports = page.show(footage.link(0)[::2])
    assert any(report["touching"] and len(report["palm"]) == 21 for report in reports)
    result = reports[-1]["result"]
    assert (result["task"], result["recognition"]["symbol"], result["kept"]) == ("one", TASK["answer"], None)
    assert not (data_dir / "camera-checks").exists()


def test_with_consent_the_clip_is_kept_for_evaluate(client, connect, data_dir):
    with connect(client, PRACTICE, source="page", task={**TASK, "keep": True}) as page:
        folder = page.show(footage.link(0)[::2])[-1]["result"]["kept"]
    assert folder == str(data_dir / "camera-checks")
    run = CliRunner().invoke(build_app(), ["evaluate", folder, "--json"])
    assert run.exit_code == 0, run.stderr
    report = json.loads(run.stdout)
    assert (report["clips"], report["accuracy"]) == (1, 1)


def test_the_servers_camera_sends_its_picture(make_client, connect):
    with connect(make_client(camera=str(demo_round.CLIPS[0])), PRACTICE, source="server", watching=True) as page:
        report = page.until(lambda report: report.get("preview"))
    assert decode_picture(base64.b64decode(report["preview"])).shape == (360, 480, 3)


def test_a_phone_may_not_practise(remote):
    with pytest.raises(WebSocketDenialResponse) as refusal, remote.websocket_connect(PRACTICE):
        pass
    assert refusal.value.status_code == 401


def test_the_table_is_told_what_it_can_use(make_client):
    offers = make_client(lan=True, camera="0").get("/v1/table").json()
    assert offers == {"lan": True, "camera": True, "owner": True, "levels": ["blue", "green", "red", "purple"]}
