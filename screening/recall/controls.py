"""The control set: known included papers whose ranks show how deep the team must read."""

import random

from common.errors import Refused
from reviews.changes import locked, log, mark_changed
from reviews.clusters import in_review, of_citation, through_merges
from reviews.models import Citation, Member, Review
from screening.models import Control
from screening.recall.earlier import earlier_includes


def set_key_paper(member: Member, citation: Citation, is_key: bool) -> None:
    with locked(member.review) as review:
        if is_key:
            Control.objects.get_or_create(
                review=review, citation=citation, defaults={"random": False, "member": member}
            )
        else:
            review.controls.filter(of_citation(citation.id)).delete()
        verb = "Marked" if is_key else "Unmarked"
        log(
            member,
            "controls.key_paper",
            f"{verb} citation {citation.id} as a key paper.",
            citation=citation.id,
        )


def hold_out(owner: Member, percent: int) -> None:
    """Keep a random share of an earlier phase's included papers out of training, in place of any before."""
    with locked(owner.review) as review:
        included = earlier_includes(review.id)
        chosen = random.sample(included, round(len(included) * percent / 100))
        if percent and not chosen:
            raise Refused(f"{percent}% of the earlier phases' {len(included)} included papers is none.")
        review.controls.filter(random=True).delete()
        Control.objects.bulk_create(Control(review=review, citation_id=each, random=True) for each in chosen)
        log(
            owner,
            "controls.held_out",
            f"Held {len(chosen):,} of {len(included):,} earlier includes out of training.",
        )
        mark_changed(review)


def controls_of(review: Review) -> dict[int, bool]:
    """For each control's citation, whether it was drawn at random."""
    return dict(through_merges(review.controls.filter(in_review())).values_list("pool_id", "random"))


def key_papers(review: Review) -> list[Citation]:
    marked = through_merges(review.controls.filter(random=False)).values("pool_id")
    return list(review.citations.pool().filter(id__in=marked).order_by("id"))
