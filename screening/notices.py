"""What the team should know about the background work on its review."""

from dataclasses import dataclass

from django.db.models import Avg

from jobs import queue
from jobs.models import Job, State
from reviews.models import Review
from screening.progress import latest_ranking
from screening.shards import encoder_of

SLOW_WORK = {
    "embed": ("Computing sentence vectors", "There are no sentence vectors"),
    "adapt": ("Training the ranker on this review's text", "The chosen ranker could not be trained"),
}


@dataclass(frozen=True)
class Notice:
    text: str
    level: str = ""
    progress: float | None = None
    retry: Job | None = None


def ranking_trouble(review: Review) -> Notice | None:
    job = queue.latest("retrain", review.scope)
    if job and job.state == State.FAILED:
        text = f"The ranking is out of date, because retraining failed. {job.error}"
        return Notice(text, "error", retry=job)
    if job and queue.is_stalled(job):
        return Notice(
            "The ranking is out of date: no worker has been free. Decisions are still saved.", "warning"
        )
    return None


def all_notices(review: Review) -> list[Notice]:
    found, ranking = [ranking_trouble(review)], latest_ranking(review)
    if encoder_of(review):
        by = (
            "with vectors for the top of the ranking"
            if ranking and ranking.encoder
            else "ranked by words alone"
        )
        found.append(_slow_work(review, "embed", f"Screening goes on, {by}."))
    if ranking and ranking.ranker != review.ranker:
        found.append(_slow_work(review, "adapt", "Screening goes on with the default ranker."))
    return [notice for notice in found if notice]


def _slow_work(review: Review, kind: str, meanwhile: str) -> Notice | None:
    job, (doing, failed) = queue.latest(kind, review.scope), SLOW_WORK[kind]
    if job and job.state == State.FAILED:
        return Notice(f"{failed}. {job.error} {meanwhile}", "warning", retry=job)
    if job and job.unfinished:
        of_children = job.children.aggregate(mean=Avg("progress"))["mean"]
        return Notice(f"{doing}. {meanwhile}", progress=round(of_children or job.progress, 2))
    return None
