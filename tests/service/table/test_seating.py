from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest
import segno

from ladon.service.http import seating
from ladon.store import invitations
from ladon.store.game_log import GameLog
from ladon.store.invitations import Invitations
from ladon.store.tokens import Player
from tests.service.playing import bearer


@pytest.fixture
def client(make_client, monkeypatch):
    monkeypatch.setattr(seating, "lan_addresses", lambda: ["192.168.1.20", "172.17.0.1"])
    client = make_client(lan=True, port=8000, https_port=8001)
    client.base_url = "http://127.0.0.1:8000"
    return client


def invite(game, seat, **body):
    return game.client.post(f"{game.path}/invitations", json=body, headers=game.headers(seat))


def code_of(invitation):
    return {"code": invitation.json()["url"].partition("#")[2]}


@pytest.mark.parametrize("name", ["ladon", "smileys"])
def test_a_code_seats_one_phone_once(client, remote, new_game, name):
    game = new_game(client, game=name)
    invitation = invite(game, 2)
    assert invitation.json()["url"].startswith("http://192.168.1.20:8000/join#")
    assert game.token(2) not in invitation.text

    seat = remote.post("/v1/join", json=code_of(invitation)).json()
    assert (seat["game"], seat["id"], seat["seat"]) == (name, game.created["id"], 2)
    assert remote.get(game.path, headers={"Authorization": f"Bearer {seat['token']}"}).json() == game.view(2)
    assert remote.post("/v1/join", json=code_of(invitation)).status_code == 404


def test_the_picture_is_the_link_as_a_qr_code(game):
    invitation = invite(game, 0).json()
    code = segno.make_qr(invitation["url"], error="m")
    assert invitation["qr"] == code.svg_data_uri(light="white", omitsize=True)
    modules = np.pad(1 - np.array(code.matrix, np.uint8), 4, constant_values=1) * 255
    assert cv2.QRCodeDetectorAruco().detectAndDecode(modules.repeat(8, 0).repeat(8, 1))[0] == invitation["url"]


def test_the_table_sees_who_has_sat_down(game, remote):
    remote.post("/v1/join", json=code_of(invite(game, 1)))
    invite(game, 3)
    assert game.client.get(f"{game.path}/invitations", headers=game.headers()).json() == {"seated": [1], "waiting": [3]}
    assert game.client.get(f"{game.path}/invitations", headers=game.headers(1)).status_code == 403


@pytest.mark.parametrize("seat", [0, None])
def test_a_new_code_ends_the_one_before(game, remote, seat):
    old, new = invite(game, seat), invite(game, seat)
    assert remote.post("/v1/join", json=code_of(old)).status_code == 404
    assert remote.post("/v1/join", json=code_of(new)).json()["seat"] == seat


def seat_phone(game, remote, seat):
    return bearer(remote.post("/v1/join", json=code_of(invite(game, seat))).json()["token"])


def test_a_new_code_shuts_the_old_phone_out_and_closes_its_socket(game, remote):
    old, neighbour = seat_phone(game, remote, 1), seat_phone(game, remote, 2)
    with remote.websocket_connect(f"{game.path}/live") as socket:
        socket.send_json({"token": old["Authorization"].split()[1]})
        assert socket.receive_json()["seat"] == 1
        invitation = invite(game, 1)
        assert socket.receive_json()["code"] == "seat_taken"
    assert game.client.get(f"{game.path}/invitations", headers=game.headers()).json() == {"seated": [2], "waiting": [1]}
    new = bearer(remote.post("/v1/join", json=code_of(invitation)).json()["token"])
    statuses = [remote.get(game.path, headers=who).status_code for who in (old, new, neighbour, game.headers(1))]
    assert statuses == [401, 200, 200, 200]
    assert remote.get("/v1/cards", headers=old).status_code == 401


def test_a_phone_that_asks_for_a_code_itself_keeps_its_seat_until_the_code_is_used(game, remote):
    phone = seat_phone(game, remote, 1)
    invitation = remote.post(f"{game.path}/invitations", json={"camera": True}, headers=phone)
    assert remote.get(game.path, headers=phone).status_code == 200
    remote.post("/v1/join", json=code_of(invitation))
    assert remote.get(game.path, headers=phone).json()["code"] == "seat_taken"


def test_phones_and_unused_codes_follow_their_players_into_the_next_game(game, remote):
    phone, unused = seat_phone(game, remote, 3), invite(game, 1)
    new = game.client.post(f"{game.path}/rematch", json={"seats": [3, 1]}, headers=game.headers()).json()["id"]
    assert remote.get(f"/v1/games/{new}", headers=phone).json()["seat"] == 0
    assert remote.get(f"/v1/games/{new}/invitations", headers=game.headers()).json() == {"seated": [0], "waiting": [1]}
    assert remote.post("/v1/join", json=code_of(unused)).json()["id"] == new
    assert invite(game, 0).json()["code"] == "moved_on"


def test_a_code_expires(game, remote, monkeypatch):
    monkeypatch.setattr(invitations, "LIFETIME_SECONDS", -1)
    assert remote.post("/v1/join", json=code_of(invite(game, 0))).status_code == 404


def test_a_code_for_a_camera_leads_to_https(game):
    assert invite(game, None, camera=True).json()["url"].startswith("https://192.168.1.20:8001/join#")


def test_a_phone_is_sent_on_to_the_address_that_it_came_by(game, remote):
    reply = remote.post(f"http://10.0.0.5:8000{game.path}/invitations", json={"camera": True}, headers=game.headers(1))
    assert reply.json()["url"].startswith("https://10.0.0.5:8001/join#")


def test_a_server_that_phones_cannot_reach_says_why(make_client, new_game, game, monkeypatch):
    local = make_client()
    local.base_url = "http://localhost:8000"
    assert "--lan" in invite(new_game(local), 0).json()["detail"]
    monkeypatch.setattr(seating, "lan_addresses", list)
    assert "on no network" in invite(game, 0).json()["detail"]


def test_of_phones_that_race_for_a_code_one_gets_it(database):
    player = Player(GameLog(database).create("ladon", {}, seats=2).id, 1)
    codes = Invitations(database)
    code = codes.create(player)
    with ThreadPoolExecutor(6) as pool:
        assert [seated for seated in pool.map(codes.use, [code] * 6) if seated] == [player]
