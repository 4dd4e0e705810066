"""How one service process is set up, and the limits that it keeps."""

import os
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Self

from ladon.datasets.errors import BadInput
from ladon.vision.frames import decoding_limits

MB = 1_000_000


@dataclass(frozen=True)
class Limits:
    """Each stands well above real use, and ``LADON_MAX_<NAME>`` changes it."""

    json_bytes: int = 16 * MB
    json_depth: int = 32
    json_lists: int = 400_000
    """Lists and objects in one document."""
    json_values: int = 1_300_000
    """Values in one document. A string counts twice, since it takes twice the memory."""
    upload_bytes: int = 1000 * MB
    message_bytes: int = 8 * MB
    video_seconds: int = 600
    sockets: int = 5000
    """WebSockets, and as many HTTP connections."""
    silent_seconds: int = 20
    """For all of a request's headers, and for any pause in its body."""
    database_seconds: int = 3
    """For a lock or an answer."""
    requests_per_second: int = 500
    """From one address. Callers on this machine are not counted."""
    worker_seconds: int = 600
    """For a worker to finish a job, or to report progress."""
    waiting_videos: int = 8
    waiting_pictures: int = 32
    waiting_drawings: int = 512

    @property
    def video(self) -> decoding_limits.Limits:
        return decoding_limits.Limits(seconds=self.video_seconds)

    @classmethod
    def from_environment(cls) -> Self:
        chosen = {}
        for limit in fields(cls):
            variable = f"LADON_MAX_{limit.name.upper()}"
            if value := os.environ.get(variable, "").strip():
                if not value.isdecimal():
                    raise BadInput(f"{variable} must be a whole number, not {value!r}")
                chosen[limit.name] = int(value)
        return cls(**chosen)


@dataclass(frozen=True)
class Settings:
    data_dir: Path | None = None
    db_url: str | None = None
    port: int = 8000
    lan: bool = False
    """Listen on every address, not only on loopback."""
    https_port: int | None = None
    """Where phones get the same service over TLS, which a browser demands before it opens the camera."""
    camera: str | None = None
    """A camera number, file or stream URL that the server itself watches."""
    origins: tuple[str, ...] = ()
    """Other sites whose pages may call the API."""
    hosts: tuple[str, ...] = ()
    """Names for this server, besides its addresses and the machine's own name."""
    limits: Limits = field(default_factory=Limits)
    trust_loopback: bool = True
    """A caller on this machine needs no key to recognise, read the deck or start a game."""
    keep_games_days: float | None = None
    """A game is deleted this long after its last move. With None it is kept for ever."""
