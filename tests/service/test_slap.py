import cv2
import pytest

from tests.vision.slaps import cartoon_slap, write_video

LANDINGS = [0.55, 0.75, 0.35]


@pytest.fixture(scope="module")
def frames():
    return cartoon_slap(LANDINGS)


def pictures(frames):
    return [("frames", ("frame.jpg", cv2.imencode(".jpg", frame.image)[1].tobytes())) for frame in frames]


def test_a_video_gives_the_order_and_the_slowest(client, frames, tmp_path):
    video = write_video(frames, tmp_path / "хлоп 1.mp4")
    reply = client.post("/v1/slap", files={"video": video.read_bytes()}, data={"players": 3}).json()
    assert (reply["order"], reply["slowest"], reply["reason"]) == ([2, 0, 1], 1, None)
    assert reply["times"] == pytest.approx(LANDINGS, abs=0.07)


def test_a_video_with_no_slap_names_nobody(client, frames, tmp_path):
    video = write_video(frames[:1] * 5, tmp_path / "still.mp4")
    reply = client.post("/v1/slap", files={"video": video.read_bytes()}, data={"players": 2}).json()
    assert reply == {"order": [], "slowest": None, "reason": "no_slap", "times": [None, None]}


@pytest.mark.parametrize(("players", "status"), [(1, 422), (9, 422), ("three", 422), (3, 415)])
def test_a_bad_count_or_a_file_that_is_no_video_is_refused(client, players, status):
    reply = client.post("/v1/slap", files={"video": ("a.mp4", b"not a video")}, data={"players": players})
    assert reply.status_code == status
    assert ("players" if status == 422 else "video") in reply.json()["detail"]


def test_frames_are_judged_by_their_own_times_and_the_given_bearings(client, frames):
    data = {"times": [1000 + frame.t for frame in frames], "bearings": [210, 330, 90]}
    reply = client.post("/v1/slap/frames", files=pictures(frames), data=data).json()
    assert (reply["order"], reply["slowest"]) == ([1, 2, 0], 0)
    assert reply["times"][0] == pytest.approx(1000.75, abs=0.07)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ({"times": [0]}, "2 frames and 1 times"),
        ({"times": [1, 1]}, "rise"),
        ({"times": [0, "nan"]}, "finite"),
        ({"times": [0, "1e999"]}, "finite"),
        ({"bearings": [90]}, "bearings"),
        ({"bearings": [90, "nan"]}, "bearings"),
    ],
)
def test_bad_times_and_bearings_are_named(client, frames, data, cause):
    data = {"times": [0, 1], "bearings": [90, 270], **data}
    reply = client.post("/v1/slap/frames", files=pictures(frames[:2]), data=data)
    assert reply.status_code == 422
    assert cause in reply.json()["detail"]


@pytest.mark.parametrize(("count", "status", "cause"), [(1, 415, "frames[0]"), (301, 413, "300 frames")])
def test_frames_that_are_no_pictures_or_too_many_are_refused(client, count, status, cause):
    data = {"times": list(range(count)), "bearings": [90, 270]}
    reply = client.post("/v1/slap/frames", files=[("frames", ("frame.jpg", b"text"))] * count, data=data)
    assert reply.status_code == status
    assert cause in reply.json()["detail"]
