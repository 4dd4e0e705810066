import pytest

from ladon.datasets.errors import NotFound
from ladon.labelling.sittings.sitting_folders import Sittings
from tests.sittings import STATEMENT, begin, film

AGREED = {"drawer": "Аня", "palm": "Боря", "consent": {"drawer": True, "palm": True, "statement": STATEMENT}}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"consent": AGREED["consent"] | {"palm": False}}, "both people agree"),
        ({"consent": None}, "consent"),
        ({"palm": " "}, "palm must not be empty"),
        ({"level": "tartan"}, "no level"),
        ({"plan": [{"card": "blue-01", "answer": None}]}, "the answer is null for"),
    ],
)
def test_no_sitting_begins_without_both_names_both_consents_and_a_sound_plan(client, change, cause):
    reply = client.post("/v1/sittings", json=AGREED | change)
    assert (reply.status_code, cause in reply.json()["detail"]) == (422, True)
    assert client.get("/v1/sittings").json() == []


def test_a_sitting_is_listed_with_its_consent_and_deleted(client):
    sitting = client.post("/v1/sittings", json=AGREED).json()
    [listed] = client.get("/v1/sittings").json()
    assert (listed["consent"]["statement"], listed["planned"], sitting["cropped"]) == (STATEMENT, 23, True)
    path = f"/v1/sittings/{sitting['id']}"
    assert client.get(f"{path}/takes/1").json()["code"] == "no_take"
    assert (client.delete(path).status_code, client.get(path).json()["code"]) == (204, "no_sitting")


def test_corrections_from_a_second_tab_do_not_overwrite_the_firsts_unasked(client, workspace):
    sitting = begin(workspace)
    film(workspace, sitting, 1)
    path = f"/v1/sittings/{sitting.id}/takes/1"
    first, second = ({"corrections": {"pins": [], "touches": [[0, last]]}, "version": 0} for last in (9, 19))
    assert client.put(f"{path}/corrections", json=first).json()["version"] == 1
    assert client.put(f"{path}/corrections", json=second).status_code == 409
    assert sum(frame["touching"] for frame in client.get(path).json()["frames"]) == 10


@pytest.mark.parametrize("name", ["..", "../sittings", "", "*"])
def test_a_sittings_id_is_never_a_path(workspace, name):
    begin(workspace)
    with pytest.raises(NotFound):
        Sittings(workspace).remove(name)
