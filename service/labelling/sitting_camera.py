"""A sitting's camera: the page says which take is due, and hears when it has been filmed and kept."""

from typing import TYPE_CHECKING

from pydantic import BaseModel, Field

from ladon.datasets.errors import NotFound
from ladon.labelling.sittings.sitting_folders import Sittings
from ladon.service.cameras.feed import Feed, Wishes, pen_report
from ladon.service.http.problems import as_problem
from ladon.service.http.services import Services
from ladon.vision.frames.frame import Frame

if TYPE_CHECKING:
    from ladon.labelling.sittings.filming import Filming


class DueTake(BaseModel):
    sitting: str = Field(max_length=64)
    number: int = Field(ge=1)
    attempt: str = Field(max_length=64)
    """Made up by the page each time that it asks, and named in the result."""


class SittingWishes(Wishes):
    take: DueTake | None = None
    """With none, frames are not looked at."""


class SittingFeed(Feed[SittingWishes]):
    def __init__(self, services: Services) -> None:
        super().__init__(services, SittingWishes(), is_owner=True)
        self._sittings = Sittings(services.workspace)
        self._due: DueTake | None = None
        self._filming: Filming | None = None

    def look(self, frame: Frame) -> None:
        due = self.wishes.take
        if due is None or (self.result and self.result["attempt"] == due.attempt):
            self._due = self._filming = None
            return
        try:
            self._film(due, frame)
        except Exception as error:
            self.result = {"attempt": due.attempt, "problem": as_problem(error).to_json()}

    def _film(self, due: DueTake, frame: Frame) -> None:
        from ladon.labelling.sittings.filming import Filming

        if due != self._due:
            self.forget_stream()
        observation, is_new_stream = self.see(frame)
        if is_new_stream or self._filming is None:
            plan = self._sittings.get(due.sitting).plan
            if due.number > len(plan):
                raise NotFound(f"the sitting has only {len(plan)} takes", code="no_take")
            self._due, self._filming = due, Filming(plan[due.number - 1], due.number, self.wishes.mirror)
        filming = self._filming
        filming.add(frame, observation)
        self.seen = {"attempt": due.attempt, **pen_report(frame, observation), "progress": round(filming.progress, 2)}
        if filming.is_over:
            self._filming = None
            unfinished = self._watcher.finish() if self._watcher else None
            is_cropped = self._sittings.get(due.sitting).cropped
            take, clip = filming.cut(self.services.workspace.recogniser, unfinished, is_cropped)
            self._sittings.keep(due.sitting, take, clip)
            self.result = {"attempt": due.attempt, "right": take.right, "reading": take.reading.model_dump()}
