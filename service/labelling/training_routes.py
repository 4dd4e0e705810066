"""Training, and choosing the model that serves."""

import asyncio
from contextlib import closing

from fastapi import APIRouter, Response
from starlette.concurrency import run_in_threadpool

from ladon.datasets.errors import Conflict, NotFound
from ladon.datasets.installing import install_command
from ladon.referee.worker_processes import Workers
from ladon.service.http.dependencies import WorkspaceDep, owner_only
from ladon.service.http.schemas import gives_file
from ladon.service.labelling.gesture_schemas import JobOut, ModelOut, ModelsOut, RollbackIn, TrainingIn, VersionIn
from ladon.service.labelling.jobs import Job, JobsDep, Result
from ladon.training.tuning import versions
from ladon.training.tuning.tuning_run import check_ready, has_pytorch, train

router = APIRouter(prefix="/v1", tags=["training"], dependencies=[owner_only])


@router.post("/training", summary="Fine-tune on the confirmed gestures", status_code=202)
async def start_training(workspace: WorkspaceDep, jobs: JobsDep, options: TrainingIn | None = None) -> JobOut:
    """The job's result is the report. The new model takes over only if it passes both of its tests."""
    seed, steps = (options.seed, options.steps) if options else (0, None)
    await run_in_threadpool(check_ready, workspace)
    if jobs.running("training"):
        raise Conflict("training is already under way", code="training_under_way")

    async def work(job: Job) -> Result:
        with closing(Workers(1)) as own:  # No video waits for it, and PyTorch's memory goes when it ends.
            return await asyncio.to_thread(lambda: own.run(train, workspace, seed, steps, progress=job.report))

    return jobs.start("training", work).status


@router.get("/models", summary="List the trained models, and which one serves")
def list_models(workspace: WorkspaceDep) -> ModelsOut:
    models = workspace.models
    active, *earlier = models.promotion_history()
    return ModelsOut(
        active=active,
        serving=workspace.recogniser.matcher.version,
        rollback_to=earlier[0] if earlier else None,
        can_train=has_pytorch(),
        install=None if has_pytorch() else install_command("train"),
        versions=[ModelOut(version=m.version, created=m.created, report=m.report) for m in models.versions()],
    )


@router.put("/models/active", summary="Have a model serve, whatever its tests said")
def use_model(chosen: VersionIn, workspace: WorkspaceDep) -> ModelsOut:
    """A corrupt file is refused, and nothing changes."""
    versions.use(workspace, chosen.version)
    return list_models(workspace)


@router.post("/models/rollback", summary="Go back to the model that served before")
def roll_back_model(workspace: WorkspaceDep, given: RollbackIn | None = None) -> ModelsOut:
    versions.roll_back(workspace, given.active if given else None)
    return list_models(workspace)


@router.get("/models/{version}/confusion", summary="Get a model's confusion matrices", **gives_file("image/png"))
def get_confusion(version: str, workspace: WorkspaceDep) -> Response:
    """Before and after its training, as one picture."""
    models = workspace.models
    picture = models.picture(models.get(version).version)
    if not picture.is_file():
        raise NotFound(f"the picture of model {version} is not in this data folder")
    return Response(picture.read_bytes(), media_type="image/png")
