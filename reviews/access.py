"""The only way from a request to a review or anything in it. An outsider gets 404, a lesser role 403."""

from typing import Any, TypeVar

from django.core.exceptions import PermissionDenied
from django.db.models import Model, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from common import sql
from jobs.models import Job
from reviews.models import IN_POOL, Citation, Member, Review, Role

M = TypeVar("M", bound=Model)

ROLES_FROM_LEAST = [Role.VIEWER, Role.REVIEWER, Role.OWNER]

_MEMBERSHIP = """JOIN reviews_review ON reviews_review.id = review_id
WHERE user_id = %s AND review_id = %s AND removed IS NULL"""


def memberships(user: Any, *, deleted: bool = False) -> QuerySet[Member]:
    own = Member.objects.filter(user=user, removed=None, review__deleted__isnull=not deleted)
    return own.select_related("review")


def access_review(user: Any, review_id: int, need: Role = Role.VIEWER, *, deleted: bool = False) -> Member:
    found = sql.pairs(Member, Review, _MEMBERSHIP, user.id, review_id)
    member, review = found[0] if found else (None, None)
    if not member or not review or bool(review.deleted) != deleted:
        raise Http404
    member.review = review
    require(member, need)
    return member


def has_role(member: Member, need: Role) -> bool:
    return ROLES_FROM_LEAST.index(Role(member.role)) >= ROLES_FROM_LEAST.index(need)


def require(member: Member, need: Role) -> None:
    if not has_role(member, need):
        raise PermissionDenied(f"This takes the role of {need}, and you are a {member.role} in this review.")


def access(member: Member, model: type[M], object_id: int) -> M:
    """Any object that belongs to a review."""
    return get_object_or_404(model, review=member.review, id=object_id)


def access_member(member: Member, member_id: int) -> Member:
    """Someone who is in the team today."""
    return get_object_or_404(member.review.team, id=member_id)


def access_citation(member: Member, citation_id: int) -> Citation:
    """A citation of the pool. The id of a merged record leads to the citation that stands for it."""
    found = _in_pool(member, citation_id)
    found = found or _in_pool(member, access(member, Citation, citation_id).pool_id)
    if found is None:
        raise Http404
    return found


def _in_pool(member: Member, citation_id: int) -> Citation | None:
    own = f"WHERE id = %s AND review_id = %s AND {IN_POOL}"
    return sql.first(Citation, own, citation_id, member.review_id)


def access_shown(member: Member, citation_id: int) -> Citation:
    """The record that a page showed as a citation. It may have been merged into another since."""
    citation = access_citation(member, citation_id)
    return citation if citation.id == citation_id else access(member, Citation, citation_id)


def access_record(member: Member, citation_id: int) -> Citation:
    """One source record, merged or not."""
    return get_object_or_404(Citation.objects.imported(), review=member.review, id=citation_id)


def user_scope(user: Any) -> str:
    """The scope of a job that belongs to no review yet."""
    return f"user:{user.id}"


def access_job(user: Any, job_id: int, need: Role = Role.VIEWER) -> Job:
    job = get_object_or_404(Job, id=job_id)
    kind, _, owner_id = job.scope.partition(":")
    if kind == "review":
        access_review(user, int(owner_id), need)
    elif job.scope != user_scope(user):
        raise Http404
    return job
