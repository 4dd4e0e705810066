"""Recording gestures, reviewing them and deleting them."""

from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response, WebSocket
from fastapi.responses import FileResponse

from ladon.datasets.errors import NotFound
from ladon.datasets.gestures.formats.records import parse_name, require_name
from ladon.datasets.gestures.gesture import Verdict
from ladon.labelling import collecting, maintenance, review
from ladon.labelling.kept_clips import clip_path
from ladon.labelling.known_names import label_offers, writer_offers
from ladon.service.cameras.feed import serve_new_feed
from ladon.service.http.dependencies import PoolsDep, WorkspaceDep, id_in_path, owner_only
from ladon.service.http.schemas import GIVES_CLIP, json_reply
from ladon.service.labelling import gesture_schemas as schemas
from ladon.service.labelling.jobs import Job, JobsDep, Result
from ladon.service.labelling.recording import RecordingFeed
from ladon.store.gesture_store import Entry, Listing, Selection

GestureId = Annotated[str, id_in_path("gesture", "[0-9a-f]{28}")]

router = APIRouter(prefix="/v1/gestures", tags=["gestures"], dependencies=[owner_only])


@router.post("", summary="Store a labelled gesture", status_code=201, response_model=schemas.GestureOut)
def add_gesture(gesture: schemas.GestureIn, workspace: WorkspaceDep) -> Response:
    """A label sent this way is confirmed: the gesture is an example of that symbol from the next recognition on.

    A single point is stored, but in doubt, and is never an example.
    """
    label, writer = require_name(gesture.label, "label"), require_name(gesture.writer, "writer")
    known = {"offered": label_offers(workspace, [label]), "offered_writer": writer_offers(workspace, [writer])}
    entry = collecting.record(workspace, dict(gesture), prompted=gesture.prompted)
    offered = {key: name for key, offers in known.items() for name in offers.values()}
    return json_reply(_view(entry) | offered, 201, Location=f"{router.prefix}/{entry.gesture.id}")


@router.websocket("/camera")
async def recording_camera(socket: WebSocket) -> None:
    await serve_new_feed(socket, RecordingFeed)


@router.post("/queue", summary="Put a game's drawings in the review queue", status_code=201)
def queue_drawings(drawings: schemas.DrawingsIn, workspace: WorkspaceDep) -> schemas.AddedOut:
    """Send them only with the table's consent. They change nothing until a person confirms them."""
    return schemas.AddedOut(**asdict(collecting.queue_played(workspace, map(dict, drawings.gestures))))


@router.post("/restore", summary="Put back a gesture that was deleted", response_model=schemas.GestureOut)
def restore_gesture(given: schemas.RestoreIn, workspace: WorkspaceDep) -> Response:
    """Without its clip. It is refused if its writer has been deleted for good since `revision`."""
    return json_reply(_view(collecting.restore(workspace, given.gesture, given.revision)))


@router.post("/relabel", summary="Give every gesture of one label another")
def relabel_gestures(given: schemas.RelabelIn, workspace: WorkspaceDep) -> schemas.RelabelledOut:
    labels = require_name(given.label, "label"), require_name(given.to, "to")
    return schemas.RelabelledOut(relabelled=workspace.gestures.relabel(*labels))


@router.get("", summary="List gestures: by default, the review queue", response_model=schemas.ListOut)
def list_gestures(
    workspace: WorkspaceDep,
    show: Annotated[Listing, Query(description="`doubted`: likely mislabels and duplicates.")] = "waiting",
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
    skip: Annotated[int, Query(ge=0, lt=2**31)] = 0,
    label: Annotated[str, Query(description="Only those confirmed as this.")] = "",
    writer: str = "",
) -> Response:
    """Those waiting come least certain first; those confirmed or marked, newest first."""
    store = workspace.gestures
    revision, counts = store.revision(), store.total().counts
    entries = store.page(show, limit, skip, Selection.of([label], [writer], [], everything=True))
    gestures, unchecked = [_view(entry, landmarks=False) for entry in entries], store.unchecked_revision() is not None
    return json_reply({"gestures": gestures, "counts": counts, "unchecked": unchecked, "revision": revision})


@router.get("/counts", summary="Count gestures by symbol and by writer", response_model=schemas.CountsOut)
def count_gestures(workspace: WorkspaceDep, limit: Annotated[int, Query(ge=1, le=100_000)] = 500) -> Response:
    store = workspace.gestures
    labels, writers = store.tallies("label", limit), maintenance.people(workspace)[:limit]
    meant = label_offers(workspace, [tally.name for tally in labels])
    return json_reply({"all": store.total().counts, "labels": labels, "writers": writers, "offers": meant})


@router.post("/check", summary="Look for mislabels and duplicates, and renew suggestions", status_code=202)
async def check_gestures(workspace: WorkspaceDep, pools: PoolsDep, jobs: JobsDep) -> schemas.JobOut:
    """What it finds is listed by `GET /v1/gestures?show=doubted`. If a check is under way, that one is given."""

    async def work(job: Job) -> Result:
        return asdict(await pools.run_long(review.check_store, workspace, progress=job.report))

    return (jobs.running("check") or jobs.start("check", work)).status


@router.get("/removal", summary="Say what deleting a person would remove")
def preview_removal(writer: Annotated[str, Query(min_length=1)], workspace: WorkspaceDep) -> maintenance.Removal:
    return maintenance.removal_of(workspace, writer)


@router.delete("", summary="Delete everything that one writer drew", response_model_exclude_defaults=True)
def delete_writer(writer: Annotated[str, Query(min_length=1)], workspace: WorkspaceDep) -> maintenance.Removal:
    """Their gestures, landmarks, clips and sittings go for good, and no import under way brings them back."""
    return maintenance.remove_writer(workspace, writer)


@router.get("/{gesture_id:gesture}", summary="Get a gesture, with its landmarks", response_model=schemas.GestureOut)
def get_gesture(gesture_id: GestureId, workspace: WorkspaceDep) -> Response:
    return json_reply(_view(workspace.gestures.get(gesture_id)))


@router.delete("/{gesture_id:gesture}", summary="Delete a gesture", status_code=204)
def delete_gesture(gesture_id: GestureId, workspace: WorkspaceDep) -> None:
    maintenance.remove_gesture(workspace, gesture_id)


@router.put("/{gesture_id:gesture}/writer", summary="Change who drew a gesture", response_model=schemas.GestureOut)
def change_writer(gesture_id: GestureId, given: schemas.WriterIn, workspace: WorkspaceDep) -> Response:
    """It comes back under a new `id`."""
    return json_reply(_view(maintenance.change_writer(workspace, gesture_id, require_name(given.writer, "writer"))))


@router.post(
    "/{gesture_id:gesture}/verdict", summary="Label, mark or trim a gesture", response_model=schemas.GestureOut
)
def decide_gesture(gesture_id: GestureId, given: schemas.VerdictIn, workspace: WorkspaceDep) -> Response:
    trim = (given.trim[0], given.trim[1]) if given.trim else None
    verdict = Verdict(parse_name(given.label, "label"), given.mark, trim)
    return json_reply(_view(workspace.gestures.decide(gesture_id, verdict)))


@router.post("/{gesture_id:gesture}/undo", summary="Take back the last verdict", response_model=schemas.GestureOut)
def undo_verdict(
    gesture_id: GestureId,
    workspace: WorkspaceDep,
    changes: Annotated[int, Query(ge=0, description="The length of its `history`, so that a repeat counts once.")] = 0,
) -> Response:
    return json_reply(_view(workspace.gestures.undo(gesture_id, changes or None)))


@router.get("/{gesture_id:gesture}/clip", summary="Get the video that a gesture was cut from, if kept", **GIVES_CLIP)
def get_clip(gesture_id: GestureId, workspace: WorkspaceDep) -> Response:
    path = clip_path(workspace.data_dir, gesture_id)
    if not path.is_file():
        raise NotFound(f"no clip is kept for gesture {gesture_id}")
    return FileResponse(path, media_type="video/webm")


def _view(entry: Entry, landmarks: bool = True) -> dict[str, Any]:
    view = entry.gesture.to_json() | {"certainty": entry.certainty, "doubt": entry.doubt, "clip": entry.clip}
    return view if landmarks else {key: value for key, value in view.items() if key != "landmarks"}
