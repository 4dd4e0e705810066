"""The table outlives a game: the next game, the list of games, past rounds, and deleting."""

import io
import time

import pytest
from PIL import Image

from ladon.referee.past_rounds import PastRound
from ladon.service.http.typed_schemas import shape
from tests.service.playing import Table, bearer, refusal


def rematch(table, seat=None, **body):
    return table.http.post(f"{table.path}/rematch", headers=bearer(table.tokens[seat]), json=body or None)


def test_every_token_works_through_a_rematch_and_into_the_other_game(client, remote):
    table = Table(client, rounds=1)
    table.http = remote
    table.play_until("over")
    refusal(rematch(table, 0), 403)
    for body, game in [({}, "ladon"), ({"game": "smileys"}, "smileys")]:
        with remote.websocket_connect(f"{table.path}/live") as phone:
            phone.send_json({"token": table.tokens[2]})
            assert phone.receive_json()["next_game"] is None
            reply = rematch(table, **body)
            ended = phone.receive_json()
        assert (reply.status_code, ended["phase"], ended["next_game"]) == (201, "over", reply.json()["id"])
        table.path = reply.headers["Location"]
        assert [(table.view(seat)["game"], table.view(seat)["seat"]) for seat in table.tokens] == [
            (game, seat) for seat in table.tokens
        ]


def test_a_second_press_of_rematch_gives_the_same_game(client):
    table = Table(client)
    first, second = rematch(table), rematch(table)
    assert (second.status_code, second.json()) == (200, first.json())
    assert rematch(table, game="smileys").json()["code"] == "moved_on"
    assert len(client.get("/v1/games").json()["games"]) == 2


def test_a_rematch_can_drop_one_player_and_seat_a_newcomer(client):
    table = Table(client)
    reply = rematch(table, seats=[0, 2, None], players=["Аня", "Вера", "Даша"]).json()
    assert [(seat["was"], bool(seat["token"])) for seat in reply["seats"]] == [(0, False), (2, False), (None, True)]
    tokens = [table.tokens[2], reply["seats"][2]["token"], table.tokens[1]]
    views = [client.get(f"/v1/games/{reply['id']}", headers=bearer(token)).json() for token in tokens]
    assert [view.get("seat", view.get("code")) for view in views] == [1, 2, "unknown_token"]


def test_a_refused_rematch_leaves_the_game_as_it_was(client):
    table = Table(client, players=[*"abcdefghi"])
    assert rematch(table, game="smileys").json()["code"] == "player_count"
    assert table.view()["version"] == 0


def test_the_owner_pages_through_the_games_newest_first_and_takes_one_up_again(client, remote):
    tables = [Table(client, game) for game in ("ladon", "smileys", "ladon")]
    tables[0].step()
    tables[0].move(1, "rename", name="Боря")
    page = client.get("/v1/games?limit=2").json()
    last = client.get("/v1/games", params={"limit": 2, "after": page["next"]}).json()
    assert [game["id"] for game in page["games"] + last["games"]] == [table.id for table in reversed(tables)]
    (oldest,) = last["games"]
    assert (oldest["phase"], oldest["players"][1], last["next"]) == ("draw", "Боря", None)
    assert oldest["started"] < oldest["updated"] <= time.time()
    refusal(client.get("/v1/games?after=nan_x"), 422)

    host = bearer(tables[0].tokens[None])
    assert remote.get("/v1/games", headers=host).status_code in (401, 403)
    assert remote.post(f"{tables[0].path}/tokens", headers=host).status_code in (401, 403)
    again = client.post(f"{tables[0].path}/tokens").json()
    assert remote.get(tables[0].path, headers=bearer(again["seats"][1]["token"])).json() == tables[0].view(1)


def test_a_round_can_be_looked_at_once_it_is_revealed_as_the_table_left_it(client, remote):
    table = Table(client)
    table.play_until("guess")
    for url in ("rounds/1", "rounds/1.png", "rounds/0"):
        assert client.get(f"{table.path}/{url}").json()["code"] == "no_round"
    reveal = table.move(None, "blame", seat=table.play_until("reveal")["ring"][2])
    table.move(None, "next")
    refusal(remote.get(f"{table.path}/rounds/1"), 401)
    past = remote.get(f"{table.path}/rounds/1", headers=bearer(table.tokens[3])).json()
    assert past == {**{name: reveal[name] for name in past}, "stars": 3}
    assert (past["broke_at"], len(past["likeness"])) == (2, 4)
    shape(PastRound).model_validate(past)
    assert client.get(f"{table.path}/rounds").json()["history"] == reveal["history"]
    picture = Image.open(io.BytesIO(client.get(f"{table.path}/rounds/1.png").content))
    assert (picture.format, (0xC2, 0x36, 0x2B) in [colour for _, colour in picture.getcolors(1 << 16)]) == ("PNG", True)
    refusal(client.get(f"{table.path}/rounds/2"), 404)


@pytest.mark.parametrize("by_owner", [True, False])
def test_a_deleted_game_leaves_no_name_on_disk_and_its_phones_are_told(client, remote, data_dir, by_owner):
    table, other = Table(client, players=["Zenobia", "b"]), Table(client)
    table.play_until("reveal")
    refusal(remote.delete(table.path), 401)
    refusal(remote.delete(table.path, headers=bearer(other.tokens[None])), 401)
    refusal(client.delete(table.path, headers=bearer(table.tokens[0])), 403)
    with remote.websocket_connect(f"{table.path}/live") as phone:
        phone.send_json({"token": table.tokens[0]})
        phone.receive_json()
        reply = client.delete(table.path) if by_owner else remote.delete(table.path, headers=bearer(table.tokens[None]))
        assert (reply.status_code, phone.receive_json()["code"]) == (204, "no_game")
    refusal(table.send(None, {"type": "next"}), 404)
    refusal(client.delete(table.path), 404)
    assert [game["id"] for game in client.get("/v1/games").json()["games"]] == [other.id]
    assert not any(b"Zenobia" in file.read_bytes() for file in data_dir.glob("ladon.db*"))
