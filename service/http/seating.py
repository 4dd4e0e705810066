"""Setting a table up: what the service offers, and seating phones by QR code, for any game."""

from collections import Counter

import segno
from fastapi import APIRouter, Request
from pydantic import BaseModel, Field
from starlette.datastructures import URL

from ladon.rules.palm.state import ROUNDS
from ladon.rules.refusals import NotNow
from ladon.service.http.access import Role, address_in
from ladon.service.http.dependencies import GamesDep, HostDep, PlayerDep, SettingsDep, WorkspaceDep, role_of
from ladon.service.lan import lan_addresses
from ladon.service.settings import Settings
from ladon.store.invitations import Invitations

router = APIRouter(prefix="/v1", tags=["table"])


class InvitationWanted(BaseModel):
    camera: bool = Field(False, strict=True, description="Lead to HTTPS, where a browser allows the camera.")


class Invitation(BaseModel):
    url: str = Field(examples=["http://192.168.1.20:8000/join#Zk3v0c9qL1xY7u2m5nB8aQ"])
    qr: str = Field(description="The URL as a QR code: an SVG picture in a `data:` URL.")


class SeatedPhones(BaseModel):
    seated: list[int] = Field(description="Seats that have a phone.", examples=[[0, 2]])
    waiting: list[int] = Field(description="Seats with a code that is not used yet.", examples=[[1]])


class Code(BaseModel):
    code: str = Field(description="What follows `#` in an invitation's URL.", examples=["Zk3v0c9qL1xY7u2m5nB8aQ"])


class Seat(BaseModel):
    game: str = Field(examples=["ladon"])
    id: str
    seat: int | None = Field(description="Null for the host.")
    token: str


class Offers(BaseModel):
    lan: bool = Field(description="Phones can reach this server.")
    camera: bool = Field(description="The server has a camera of its own, and this caller may use it.")
    owner: bool = Field(description="This caller may practise, keep clips and give drawings for labelling.")
    levels: list[str] = Field(description="Those with enough cards for a full game.", examples=[["blue", "green"]])


@router.get("/table", summary="See what a table can use here")
def table_offers(request: Request, settings: SettingsDep, workspace: WorkspaceDep) -> Offers:
    is_owner = role_of(request) == Role.OWNER
    cards = Counter(card.level for card in workspace.library.cards())
    levels = [level for level in workspace.library.levels() if cards[level] >= ROUNDS]
    return Offers(lan=settings.lan, camera=is_owner and settings.camera is not None, owner=is_owner, levels=levels)


@router.post("/games/{game_id}/invitations", status_code=201, summary="Invite a phone to this token's seat")
def invite(
    wanted: InvitationWanted, player: PlayerDep, request: Request, settings: SettingsDep, games: GamesDep
) -> Invitation:
    """The link works once, within an hour. It ends that seat's earlier links, and shuts its earlier phone out."""
    base = address_for_phones(request.url, settings, wanted.camera)
    # In the fragment, the code reaches no log, and a link preview cannot use it up.
    return invitation_to(f"{base}/join#{games.invite(player)}")


@router.get("/games/{game_id}/invitations", summary="See which seats have phones")
def seated_phones(host: HostDep, workspace: WorkspaceDep) -> SeatedPhones:
    invitations = Invitations(workspace.database)
    return SeatedPhones(seated=invitations.seated(host.game_id), waiting=invitations.waiting(host.game_id))


@router.post("/join", summary="Trade an invitation's code for a token")
def join(given: Code, games: GamesDep) -> Seat:
    player, token = games.join(given.code)
    return Seat(game=games.view(player)["game"], id=player.game_id, seat=player.seat, token=token)


def invitation_to(url: str) -> Invitation:
    return Invitation(url=url, qr=segno.make_qr(url, error="m").svg_data_uri(light="white", omitsize=True))


def address_for_phones(called: URL, settings: Settings, secure: bool) -> str:
    """The address that the caller used, unless that one means something only on this machine."""
    if _is_local(called.hostname or ""):
        if not settings.lan:
            raise NotNow("needs_lan", "phones cannot reach this server: start it with `ladon serve --lan`")
        addresses = lan_addresses()
        if not addresses:
            raise NotNow("no_network", "this computer is on no network: connect it to the same Wi-Fi as the phones")
        called = called.replace(scheme="http", hostname=addresses[0], port=settings.port)
    if secure and called.scheme != "https":
        if settings.https_port is None:
            raise NotNow("needs_https", "a phone's camera needs HTTPS, which `ladon serve --lan` offers")
        called = called.replace(scheme="https", port=settings.https_port)
    return f"{called.scheme}://{called.netloc}"


def _is_local(host: str) -> bool:
    if address := address_in(host):
        return address.is_loopback or address.is_unspecified
    return host == "localhost" or host.endswith(".localhost")
