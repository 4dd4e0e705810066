"""Work that outlasts a request: cutting a video, checking the store, training. A job lives in one process."""

import asyncio
import secrets
import threading
from collections.abc import Awaitable, Callable
from typing import Annotated, Any, Literal

from fastapi import APIRouter

from ladon.datasets.errors import NotFound
from ladon.service.http.dependencies import from_state, owner_only
from ladon.service.http.problems import as_failure
from ladon.service.labelling.gesture_schemas import JobOut

Kind = Literal["video", "check", "training"]
Result = dict[str, Any]
Work = Callable[["Job"], Awaitable[Result]]

_REMEMBERED = 100


class Stopped(Exception):
    """Raised inside a job's work, once someone has asked it to stop."""


class Job:
    def __init__(self, kind: Kind, work: Work) -> None:
        self.status = JobOut(
            id=secrets.token_hex(8), kind=kind, state="running", stage=None, progress=0, result=None, error=None
        )
        self.stopping = threading.Event()
        self.task = asyncio.create_task(self._run(work))

    def report(self, progress: float, stage: str | None = None) -> None:
        """For the work to call as it goes. This is also where it is stopped."""
        if self.stopping.is_set():
            raise Stopped
        self.status.progress, self.status.stage = round(progress, 3), stage

    async def _run(self, work: Work) -> None:
        status = self.status
        try:
            status.result = await work(self)
            status.state, status.progress = "done", 1
        except Stopped:
            status.state = "stopped"
        except Exception as error:
            problem = as_failure(error, "a job", kind=status.kind)
            status.state, status.error, status.problem = "failed", problem.detail, problem.to_json()


class Jobs:
    """Used from the event loop only."""

    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}

    def start(self, kind: Kind, work: Work) -> Job:
        finished = [key for key, job in self._jobs.items() if job.status.state != "running"]
        for key in finished[:-_REMEMBERED]:
            del self._jobs[key]
        job = Job(kind, work)
        self._jobs[job.status.id] = job
        return job

    def all(self) -> list[Job]:
        return list(reversed(self._jobs.values()))

    def running(self, kind: Kind) -> Job | None:
        return next((job for job in self.all() if (job.status.kind, job.status.state) == (kind, "running")), None)

    def get(self, job_id: str) -> Job:
        if job_id not in self._jobs:
            raise NotFound(f"there is no job {job_id[:80]!r} in this process", code="no_job")
        return self._jobs[job_id]

    async def close(self) -> None:
        for job in self._jobs.values():
            job.stopping.set()
        await asyncio.gather(*(job.task for job in self._jobs.values()))


JobsDep = Annotated[Jobs, from_state("jobs")]

router = APIRouter(prefix="/v1/jobs", tags=["training"], dependencies=[owner_only])


@router.get("", summary="List recent jobs, newest first")
async def list_jobs(jobs: JobsDep) -> list[JobOut]:
    return [job.status for job in jobs.all()]


@router.get("/{job_id}", summary="See how far a job has come")
async def get_job(job_id: str, jobs: JobsDep) -> JobOut:
    return jobs.get(job_id).status


@router.post("/{job_id}/stop", summary="Ask a job to stop", status_code=202)
async def stop_job(job_id: str, jobs: JobsDep) -> JobOut:
    """Training that was stopped goes on from its last checkpoint when it is started again."""
    job = jobs.get(job_id)
    job.stopping.set()
    return job.status
