"""A round's video is sent, watched by the real tracker, and revealed."""

import io
import time

import pytest
from PIL import Image

from ladon.datasets.demo_round import CLIPS, DRAWN
from tests.service.playing import bearer
from tests.videos import empty_table


def new(client, **query):
    return f"/v1/recordings/{client.post('/v1/recordings', params=query).json()['id']}"


def settled(client, path):
    while (recording := client.get(path).json())["state"] == "watching":
        time.sleep(0.1)
    return recording


def test_the_demo_is_revealed_with_and_without_its_card(client):
    path = new(client, demo=True)
    assert client.post(f"{path}/reveal", json={}).json()["code"] == "not_watched"
    recording = settled(client, path)
    assert (len(recording["drawings"]), recording["progress"] > 0.5) == (4, True)

    def reveal(**wanted):
        return client.post(f"{path}/reveal", json=wanted)

    bare = reveal().json()
    assert (bare["stars"], bare["verdict"], bare["likeness"][0], bare["players"]) == (None, None, None, [*"1234"])
    assert bare["likeness"][2] < bare["likeness"][1]
    secret = {"card": recording["card"], "die": recording["die"]}
    judged = reveal(**secret, names=[*"АБВГ"]).json()
    assert ([link["symbol"] for link in judged["chain"]], judged["broke_at"], judged["stars"]) == (DRAWN, 2, 1)
    assert [answer["star"] for answer in judged["answers"]] == [True, False, False]
    assert reveal(**secret, leave_out=[3]).json()["verdict"] == "unbroken"
    short = reveal(**secret, leave_out=[3], names=[*"АБВГ"]).json()
    assert (short["verdict"], short["reason"], short["players"]) == ("unclear", "miscounted", [*"123"])
    assert "no drawing 9" in reveal(leave_out=[9]).json()["detail"]
    assert "without the card" in reveal(die=3).json()["detail"]
    assert Image.open(io.BytesIO(reveal(picture="gif").content)).n_frames > 20
    assert Image.open(io.BytesIO(reveal(picture="png", leave_out=[1, 2, 3, 4]).content)).format == "PNG"
    assert client.delete(path).status_code == 204
    assert client.get(path).json()["code"] == "no_recording"


def test_a_phone_sends_a_large_video_with_a_token_that_does_nothing_else(client, remote):
    path, other = new(client), new(client)
    url = client.post(f"{path}/invitation", headers={"Host": "192.168.1.20:8000"}).json()["url"]
    token = bearer(url.rpartition("/")[2])
    video = CLIPS[0].read_bytes() + (50_000_008).to_bytes(4) + b"free" + bytes(50_000_000)
    for headers in ({}, bearer("wrong")):
        assert remote.put(f"{path}/video", content=video, headers=headers).status_code == 401
    assert remote.put(f"{other}/video", content=b"x", headers=token).status_code == 401
    assert remote.put(f"{path}/video", content=video, headers=token).status_code == 202
    assert len(settled(client, path)["drawings"]) == 1
    assert remote.put(f"{path}/video", content=b"x", headers=token).json()["code"] == "has_video"
    for method, end in [("GET", ""), ("DELETE", ""), ("POST", "/reveal"), ("POST", "/invitation")]:
        assert remote.request(method, path + end, headers=token).status_code == 401


@pytest.mark.parametrize("content", [b"", b"not a video"])
def test_after_a_file_that_is_no_video_another_may_be_sent(client, tmp_path, content):
    path = new(client)
    client.put(f"{path}/video", content=content)
    refused = settled(client, path)
    assert (refused["state"], refused["problem"]["status"]) == ("waiting", 415)
    client.put(f"{path}/video", content=empty_table(tmp_path / "empty.mp4").read_bytes())
    watched = settled(client, path)
    assert (watched["problem"], watched["drawings"], watched["why_nothing"]) == (None, [], "no_hands")


def test_only_the_newest_recordings_are_kept(client):
    oldest, *others = (new(client) for _ in range(17))
    assert [client.get(path).status_code for path in (oldest, others[0])] == [404, 200]
