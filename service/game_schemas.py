"""New games, Moves and Views, as OpenAPI describes them. The rules check a Move; nothing here does."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from ladon.service.schemas import CardField, CardOut, RecognitionOut, StrokesShape, SymbolNumber

Seat = Annotated[int, Field(ge=0, le=9)]
Colour = Literal["red", "green", "blue", "yellow"]
Name = Annotated[str, Field(min_length=1, max_length=100)]


class NewLadonGame(BaseModel):
    game: Literal["ladon"]
    players: list[Name] = Field(min_length=2, max_length=10, description="Names, clockwise.")
    scoring: Literal["classic", "camera"] = "classic"
    level: str = Field("blue", description="`blue`, `green`, `red`, `purple`, or an added deck of ten or more cards.")


class NewSmileysGame(BaseModel):
    game: Literal["smileys"]
    players: list[Name] = Field(min_length=2, max_length=8, description="Names, clockwise, youngest first.")
    stack: bool = Field(False, description="A +2 that is handed on adds up.")
    bots: list[Seat] = Field([], description="The seats that the service plays.")


class SeatOut(BaseModel):
    name: str
    token: str


class GameCreated(BaseModel):
    """The tokens are shown this once."""

    id: str
    host_token: str = Field(description="For the table screen, which everybody can see: its View holds no secret.")
    seats: list[SeatOut]


class _Move(BaseModel):
    version: int | None = Field(None, ge=0, description="The version that it answers: 409 if the game has moved on.")


class Ready(_Move):
    """The first player has looked. Add `symbol` after a `?`, or `card` and `symbol` for a printed card."""

    type: Literal["ready"]
    symbol: SymbolNumber | None = None
    card: CardField = None


class Draw(_Move):
    """In `ladon`, a drawing for the service to recognise. In `smileys`, take a card or pay a +2."""

    type: Literal["draw"]
    strokes: StrokesShape | None = None


class Decide(_Move):
    """The first player orders a second attempt, or does not."""

    type: Literal["decide"]
    again: bool


class Answer(_Move):
    """A player's number. The host names the `seat`, and may `correct` an answer at the reveal."""

    type: Literal["guess", "correct"]
    symbol: SymbolNumber
    seat: Seat | None = None


class Uphold(_Move):
    """The table agrees that this seat fouled. `upheld: false` takes that back."""

    type: Literal["uphold"]
    seat: Seat
    upheld: bool = True


class Play(_Move):
    """A card from the hand, with `colour` for a Joker."""

    type: Literal["play"]
    card: str
    colour: Colour | None = None


class NameSeat(_Move):
    """`catch` a player who did not call their last card; or, from the host, name the `slowest` to slap."""

    type: Literal["catch", "slowest"]
    seat: Seat


class PlainMove(_Move):
    """`skip`, `undo` and `next` are the host's in `ladon`; `slap` and `last` are a player's in `smileys`."""

    type: Literal["skip", "undo", "next", "slap", "last"]


Move = Ready | Draw | Decide | Answer | Uphold | Play | NameSeat | PlainMove


class _View(BaseModel):
    players: list[str]
    seat: Seat | None = Field(description="Whose View this is. Null for the host.")
    version: int = Field(description="Rises by one with each move.")
    moves: list[str] = Field(description="The types of Move that this token may make now.")


class AnswerOut(BaseModel):
    seat: Seat
    symbol: SymbolNumber
    source: Literal["shown", "drawn", "corrected"]
    original: SymbolNumber = Field(description="The answer before any correction.")
    right: bool
    star: bool


class FoulOut(BaseModel):
    seat: Seat
    attempt: int
    foul: Literal["code", "restart"]


class ScoredRound(BaseModel):
    round: int
    first: Seat
    die: SymbolNumber
    card: str | None
    attempts: int
    stars: int
    broke_at: int | None
    broke_by: Seat | None


class Passing(BaseModel):
    passed: int
    links: int


class LadonView(_View):
    game: Literal["ladon"]
    phase: Literal["look", "draw", "decide", "guess", "reveal", "over"]
    scoring: Literal["classic", "camera"]
    level: str
    rounds: int
    round: int = Field(ge=1)
    attempt: int = Field(ge=1, le=2)
    first: Seat
    drawer: Seat | None
    receiver: Seat | None = Field(description="The seat that is drawn on.")
    links: int = Field(description="Links done in this attempt, skipped ones included.")
    links_needed: int
    card: CardOut | None = Field(description="Null while it is hidden from this token.")
    die: SymbolNumber | Literal["?"] | None = Field(description="Null while it is hidden from this token.")
    asked: list[Seat] = Field(description="The seats that must show a number.")
    waiting: list[Seat] = Field(description="Those of them that have not yet.")
    guess: SymbolNumber | None = Field(description="This seat's own answer.")
    stars: list[int] = Field(description="For each scored round, the one being revealed included.")
    total: int
    history: list[ScoredRound]
    passing: list[Passing] = Field(description="By seat: how often they drew what was drawn on them.")
    best: list[Seat] = Field(description="The seats that pass symbols on best.")
    chain: list[RecognitionOut] | None = Field(description="At the reveal: the latest attempt, from the first player.")
    broke_at: int | None = Field(description="The index in `chain` of the first drawing of another symbol.")
    rolled: SymbolNumber | Literal["?"] | None
    attempts: list[list[RecognitionOut]] | None
    answers: list[AnswerOut] | None
    fouls: list[FoulOut] | None
    upheld: list[Seat] | None


class SmileysCard(BaseModel):
    id: str
    kind: Literal["number", "plus2", "reverse", "joker", "stop", "funny"]
    colours: list[Colour]
    number: int | None


class Need(BaseModel):
    """What the next card must match."""

    colours: list[Colour]
    number: int | None
    plus2: bool = Field(description="Any +2 may follow, and no Reverse, Joker or Funny.")


class Event(BaseModel):
    """What just happened, as everyone at the table saw it."""

    type: Literal["deal", "play", "draw", "slap", "slowest", "last", "catch"]
    seat: Seat | None
    drew: int
    by: Seat | None = Field(description="Who caught `seat`.")


class SmileysView(_View):
    game: Literal["smileys"]
    phase: Literal["play", "slap", "over"]
    turn: Seat | None
    direction: Literal[1, -1]
    top: SmileysCard
    hand: list[SmileysCard] = Field(description="This seat's cards. Empty for the host.")
    playable: list[str] = Field(description="The ids of those that may be played now.")
    counts: list[int] = Field(description="Cards held, by seat.")
    stock: int
    pile: int
    winner: Seat | None
    need: Need
    penalty: int = Field(description="The cards owed for a +2 that has not been paid.")
    called: list[Seat] = Field(description="The seats that have called their last card.")
    slapped: list[Seat] = Field(description="The seats that have slapped so far, in order.")
    slaps: int = Field(description="How many slaps this game has had.")
    event: Event
    stack: bool
    bots: list[Seat]


View = LadonView | SmileysView

NEW_GAME_EXAMPLES: dict[str, Any] = {
    "ladon": {"value": {"game": "ladon", "players": ["Аня", "Борис", "Вера", "Глеб"], "scoring": "classic"}},
    "smileys": {"value": {"game": "smileys", "players": ["Аня", "Bot"], "bots": [1]}},
}
MOVE_EXAMPLES: dict[str, Any] = {
    "ready": {"value": {"type": "ready"}},
    "draw": {"value": {"type": "draw", "strokes": [[[0, 100], [50, 0], [100, 100], [0, 100]]], "version": 1}},
    "guess": {"value": {"type": "guess", "symbol": 3}},
    "next": {"value": {"type": "next"}},
}
