"""The WebSockets' messages. OpenAPI has no word for a socket, so they are published as schemas beside the routes'."""

from typing import Literal

from pydantic import BaseModel, Field
from typing_extensions import TypeAliasType

from ladon.service.http.schemas import Among, HandsSeen, RecognitionOut, Watching
from ladon.vision.drawing import Trouble


class Ping(BaseModel):
    type: Literal["ping"]


class Pong(BaseModel):
    type: Literal["pong"]


class GameOpening(BaseModel):
    """The first message on a game's socket."""

    token: str


class CameraReport(BaseModel, extra="allow"):
    """What the table's and the labelling page's cameras send at each change. Its other fields differ by socket."""

    type: Literal["report"]
    taken: int = Field(description="How many frames have been dealt with.")
    error: str | None = None


class LiveOpening(Watching):
    """The first message. Give either `card` or `symbols`."""

    key: str | None = Field(None, description="An API key, as a browser cannot set the header.")


class LiveHands(HandsSeen):
    """A frame as landmarks. A frame as a picture is binary: a little-endian float64 of seconds, then a JPEG or PNG."""

    type: Literal["frame"] = "frame"


class LiveChange(Among):
    """The next drawing is read against these. `directed` stays as it was, unless it is given."""

    type: Literal["card", "symbols"]


class LivePen(BaseModel):
    """Whether the pen is down in the pictures that follow, as from a button."""

    type: Literal["pen"]
    pen: bool


class LiveEnd(BaseModel):
    """After the last frame. A new stream may follow."""

    type: Literal["end"]


class LiveReady(BaseModel):
    type: Literal["ready"]


class LiveObservation(BaseModel):
    """What one frame showed, in pixels."""

    type: Literal["frame"]
    t: float
    palm: list[list[float]] | None = Field(description="21 points.")
    tip: list[float] | None
    touching: bool
    drawing: bool = Field(description="One may be under way.")
    trouble: Trouble | None = Field(description="What is wrong with the view.")


class LiveRecognition(RecognitionOut):
    """It comes before the answer to the message that ended the drawing."""

    type: Literal["recognition"]


class LiveDropped(BaseModel):
    """The server had no room for the frame."""

    type: Literal["dropped"]


class LiveEnded(BaseModel):
    type: Literal["end"]
    drawings: int


LiveRequest = TypeAliasType("LiveRequest", LiveOpening | LiveHands | LiveChange | LivePen | LiveEnd | Ping)
LiveReply = TypeAliasType("LiveReply", LiveReady | LiveObservation | LiveRecognition | LiveDropped | LiveEnded | Pong)
