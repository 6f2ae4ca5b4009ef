"""Which citation a reviewer gets next. It reads only the head of the ranking, and never waits for a model."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from django.db import connection
from django.db.models import Count, Exists, F, OuterRef, QuerySet
from django.utils import timezone

from common import sql
from reviews.changes import locked
from reviews.members import own_names
from reviews.models import IN_POOL, Citation, Member, Review, draw_lot
from screening.models import Lease, Route, Serving, Shelf, Stage, Status, Vote
from screening.ranking.rankings import latest_ranking
from screening.voting import decisions, plans
from screening.voting.standings import (
    assessable,
    open_sample_items,
    records_of,
    standing_of,
    standings,
)

LEASE_TIME = {Stage.ABSTRACT: timedelta(minutes=15), Stage.FULL_TEXT: timedelta(hours=2)}


# Whether a citation is settled on the word of one person, who is none of the members in {voters}.
_READ_BY_ONE_OTHER = f"""
(SELECT count(DISTINCT member_id) = 1 AND count(nullif(member_id IN {{voters}}, false)) = 0
FROM screening_standing standing JOIN screening_vote ON standing_id = standing.id
WHERE citation_id = {{citation}} AND stage = '{Stage.ABSTRACT}'
  AND status IN ('{Status.INCLUDED}', '{Status.EXCLUDED}'))"""
# The first citations of the ranking's head that are not reserved, are in the pool, and still need this
# reading. The subqueries keep the planner from scanning the whole review, and CASE puts first the test that
# most rows fail in a large team.
_FIRST_FREE = f"""
SELECT entry.citation_id, entry.route,
       (SELECT pool_version FROM screening_ranking WHERE id = entry.ranking_id),
       entry.shelf, entry.ranking_id, entry.depth, entry.probability, entry.twice
FROM (SELECT * FROM screening_queueentry
      WHERE ranking_id = (SELECT max(id) FROM screening_ranking WHERE review_id = %s)
        AND shelf = %s {{sorted}}) entry
WHERE CASE
  WHEN (SELECT 1 FROM screening_lease
        WHERE citation_id = entry.citation_id AND stage = '{Stage.ABSTRACT}' LIMIT 1) = 1 THEN false
  WHEN (SELECT 1 FROM reviews_citation WHERE id = entry.citation_id AND {IN_POOL}) IS NULL THEN false
  WHEN entry.route = '{Route.SECOND_VOTE}' THEN {_READ_BY_ONE_OTHER}
  ELSE (SELECT 1 FROM screening_standing
        WHERE citation_id = entry.citation_id AND stage = '{Stage.ABSTRACT}') IS NULL END
ORDER BY entry.id LIMIT {{count}}
"""
# PostgreSQL would test the whole head and then sort it. SQLite does that only if it is told to sort first.
_SORTED = {"postgresql": "ORDER BY id LIMIT 1000000", "sqlite": ""}
# The citations that await more votes than are reserved, and that none of {voters} holds or has voted on.
# "+ 0" keeps SQLite from walking all of a member's votes.
_FIRST_AWAITING = f"""
SELECT citation_id FROM screening_standing standing
WHERE review_id = %s AND stage = %s AND status = '{Status.AWAITING}' AND CASE
  WHEN (SELECT count(*) < standing.votes_missing AND count(nullif(member_id IN {{voters}}, false)) = 0
        FROM screening_lease WHERE citation_id = standing.citation_id AND stage = standing.stage)
  THEN (SELECT count(*) FROM screening_vote
        WHERE standing_id = standing.id AND member_id + 0 IN {{voters}}) = 0
  END {{further}}
ORDER BY first_decided LIMIT {{count}}
"""
# Most reviews have neither, and asking that first spares them the larger queries.
_SAMPLES_AND_REVOTES = """SELECT
(SELECT count(*) FROM screening_sample WHERE review_id = %s AND closed IS NULL),
(SELECT 1 FROM screening_revote WHERE review_id = %s LIMIT 1)"""
_OWN_OR_EXPIRED = """WHERE stage = %s AND (member_id = %s AND batch_id IS NULL OR expires <= %s)
AND (SELECT review_id FROM reviews_member WHERE id = member_id) = %s
AND NOT (member_id = %s AND citation_id IN {kept})"""
_STATUS_IN_POOL = f"""SELECT
(SELECT status FROM screening_standing WHERE citation_id = reviews_citation.id AND stage = %s)
FROM reviews_citation WHERE id = %s AND {IN_POOL}"""
_LABELS_OF_LEASE = f"""SELECT labels_used FROM screening_lease lease
JOIN screening_serving serving ON serving.id = serving_id
JOIN screening_ranking ON screening_ranking.id = ranking_id
WHERE lease.member_id = %s AND lease.stage = '{Stage.ABSTRACT}' ORDER BY lease.id DESC"""


@dataclass(frozen=True)
class Draw:
    citation_id: int
    route: str
    pool_version: int
    shelf: str = Shelf.ALL
    ranking_id: int | None = None
    depth: int | None = None
    probability: float = 1
    twice: bool = True  # under the adaptive plan; only the ranking can spare a citation its second vote


# Given how many draws are wanted, it yields them in runs. Each run is leased before the next is asked for.
Source = Callable[[int], Iterable[list[Draw]]]


def next_citation(member: Member, stage: str = Stage.ABSTRACT, shelf: str = Shelf.ALL) -> Citation | None:
    """The citation that the member holds, or else a new one. `shelf` counts where the lists are separate."""
    with locked(member.review):
        if held := still_held(member, release(member, stage), shelf):
            citation_id, serving = held
        elif found := draw_to_show(member, stage, shelf):
            citation_id, serving = found.citation_id, record(member, stage, found)
        else:
            return None
        lease(member, citation_id, serving)
    return sql.first(Citation, "WHERE id = %s", citation_id)


def random_citation(member: Member) -> None:
    """Swap the member's citation for a random one. The one that they held goes back to the queue."""
    with locked(member.review) as review:
        if not review.stopped and (found := _at_random(review, Shelf.ALL, draw_lot())):
            release(member, Stage.ABSTRACT)
            lease(member, found.citation_id, record(member, Stage.ABSTRACT, found))


def release(member: Member, stage: str, keep: Collection[int | None] = ()) -> list[Lease]:
    """Ends all expired leases, and the member's own but for an offline batch and those in `keep`."""
    kept = [0, *filter(None, keep)]  # no citation has the id 0, and the list must not be empty
    ended = _OWN_OR_EXPIRED.format(kept=sql.places(kept))
    return sql.delete(Lease, ended, stage, member.id, timezone.now(), member.review_id, member.id, *kept)


def still_held(member: Member, released: list[Lease], shelf: str) -> tuple[int, Serving] | None:
    """Of the released citations, the one that the member was shown last, if it still needs their vote."""
    shown = [each for each in released if each.member_id == member.id and each.serving_id]
    last = max(shown, key=lambda each: each.id, default=None)
    if last is None or last.serving is None:
        return None
    if shelf != Shelf.ALL and last.serving.shelf not in (Shelf.ALL, _shelves(member.review, shelf)[0]):
        return None
    wanted = is_wanted(member, last.citation_id, last.stage, last.serving.route)
    return (last.citation_id, last.serving) if wanted else None


def hold(member: Member, citation_id: int, serving: Serving) -> None:
    """Makes it the member's citation, whatever else they hold."""
    own = "DELETE FROM screening_lease WHERE member_id = %s AND stage = %s AND citation_id = %s"
    sql.change(own, member.id, serving.stage, citation_id)
    lease(member, citation_id, serving)


def lease(member: Member, citation_id: int, serving: Serving) -> None:
    expires = timezone.now() + LEASE_TIME[Stage(serving.stage)]
    held = {"member_id": member.id, "citation_id": citation_id, "serving_id": serving.id}
    sql.create([Lease(**held, stage=serving.stage, expires=expires)])


def labels_used(member: Member) -> int:
    """How many labels the ranking had seen that chose the member's citation, or else the latest ranking."""
    used = sql.value(_LABELS_OF_LEASE, member.id)
    if used is None and (ranking := latest_ranking(member.review)):
        return ranking.labels_used
    return used or 0


def _shelves(review: Review, wanted: str) -> list[Shelf]:
    if not review.separate_lists:
        return [Shelf.ALL]
    return [Shelf.TITLES, Shelf.ABSTRACTS] if wanted == Shelf.TITLES else [Shelf.ABSTRACTS, Shelf.TITLES]


def is_wanted(member: Member, citation_id: int, stage: str, route: str) -> bool:
    """Whether a citation that was drawn for the member still needs their vote."""
    found = sql.rows(_STATUS_IN_POOL, stage, citation_id)
    if not found or (
        stage == Stage.FULL_TEXT and not assessable(member.review).filter(id=citation_id).exists()
    ):
        return False
    ((status,),) = found
    if status is None:
        return not (member.review.stopped and stage == Stage.ABSTRACT and route != Route.AUDIT)
    if status == Status.BULK_EXCLUDED:
        return route == Route.AUDIT
    if (
        stage == Stage.ABSTRACT
        and status == Status.EXCLUDED
        and sql.value("SELECT id FROM screening_revote WHERE citation_id = %s", citation_id)
    ):
        return True
    if status == Status.AWAITING:
        return decisions.own_vote(member, citation_id, stage) is None
    is_call_back = route == Route.SECOND_VOTE and stage == Stage.ABSTRACT and plans.is_adaptive(member.review)
    query = "SELECT " + _READ_BY_ONE_OTHER.format(voters="(%s)", citation="%s")
    return is_call_back and not member.review.stopped and bool(sql.value(query, member.id, citation_id))


def last_place(review: Review) -> int:
    return sql.value("SELECT max(place) FROM screening_serving WHERE review_id = %s", review.id) or 0


def record(member: Member, stage: str, draw: Draw, shown_for: float = 0) -> Serving:
    """The citation is being shown, or has been for this many seconds."""
    serving = Serving(
        review_id=member.review_id,
        member_id=member.id,
        stage=stage,
        place=last_place(member.review) + 1,
        created=timezone.now() - timedelta(seconds=shown_for),
        **vars(draw) | {"twice": draw.twice and stage == Stage.ABSTRACT and plans.is_adaptive(member.review)},
    )
    return sql.create([serving])[0]


def draw_to_show(member: Member, stage: str, shelf: str) -> Draw | None:
    """At the very end, this takes what a colleague's browser holds ready and has not shown yet."""
    found = next(draws(member, stage, shelf, 1), None)
    if not found:
        unshown = Lease.objects.filter(member__review=member.review, stage=stage, serving=None, batch=None)
        if unshown.exclude(member=member).delete()[0]:
            found = next(draws(member, stage, shelf, 1), None)
    return found[0] if found else None


def draws(member: Member, stage: str, shelf: str, count: int) -> Iterator[list[Draw]]:
    """Up to `count` citations that the member has no lease on, in runs. Call it under the lock.

    It writes nothing, so lease each run before taking the next.
    """
    sources = _full_text_sources(member) if stage == Stage.FULL_TEXT else _abstract_sources(member, shelf)
    for source in sources:
        for run in filter(None, source(count)):
            yield run
            count -= len(run)
            if not count:
                return


def _abstract_sources(member: Member, shelf: str) -> Iterator[Source]:
    review = member.review
    ((sampling, revoting),) = sql.rows(_SAMPLES_AND_REVOTES, review.id, review.id)
    if sampling:
        yield _one_by_one(partial(_from_pilot, member))
    yield partial(_second_votes, member, Stage.ABSTRACT)
    if sampling:
        yield _one_by_one(partial(_from_samples, review))
    if revoting:
        yield _one_by_one(partial(_revote, review))
    if review.stopped:
        return
    for each in _shelves(review, shelf):
        yield partial(_from_ranking, member, each)
        yield _one_by_one(partial(_at_random, review, each))
    yield _one_by_one(partial(_held_by_another, member, Stage.ABSTRACT))


def _full_text_sources(member: Member) -> Iterator[Source]:
    yield partial(_second_votes, member, Stage.FULL_TEXT)
    yield _one_by_one(partial(_unassessed, member.review))
    yield _one_by_one(partial(_held_by_another, member, Stage.FULL_TEXT))


def _one_by_one(draw: Callable[[], Draw | None]) -> Source:
    return lambda count: ([each] for each in iter(draw, None))


def _unassessed(review: Review) -> Draw | None:
    stage = Stage.FULL_TEXT
    free = assessable(review).filter(~Exists(standing_of(stage=stage)), ~_leased("pk", stage))
    # Reports that are to hand come first; among equals the order is the citations' random one.
    order = F("full_text__pdf_sha256").desc(nulls_last=True), "lot"
    citation_id = free.order_by(*order).values_list("id", flat=True).first()
    return Draw(citation_id, Route.RANDOM, review.pool_version) if citation_id else None


def _leased(citation: str, stage: str = Stage.ABSTRACT, **holder: object) -> Exists:
    return Exists(Lease.objects.filter(citation=OuterRef(citation), stage=stage, **holder))


def _from_pilot(member: Member) -> Draw | None:
    voted = Vote.objects.filter(
        member__in=own_names(member), standing__citation=OuterRef("pool_id"), standing__stage=Stage.ABSTRACT
    )
    settled = standing_of("pool_id").exclude(status=Status.AWAITING)
    items = open_sample_items(member.review, Route.PILOT)
    return _first_of(items.filter(~Exists(voted), ~Exists(settled), ~_leased("pool_id", member=member)))


def _second_votes(member: Member, stage: str, count: int) -> Iterator[list[Draw]]:
    """First in, first out, whatever the vote."""
    review, voters = member.review, own_names(member)
    further, values = "", ()
    if stage == Stage.FULL_TEXT:
        to_assess, values = assessable(review).values("id").query.sql_with_params()
        further = f"AND citation_id IN ({to_assess})"
    query = _FIRST_AWAITING.format(voters=sql.places(voters), further=further, count=count)
    found = sql.rows(query, review.id, stage, *voters, *voters, *values)
    yield [Draw(citation_id, Route.SECOND_VOTE, review.pool_version) for (citation_id,) in found]


def _revote(review: Review) -> Draw | None:
    """Anyone may give it, since nobody has seen the abstract."""
    waiting = review.revotes.filter(
        ~_leased("citation"), Exists(standing_of("citation").filter(status=Status.EXCLUDED))
    )
    citation_id = waiting.order_by("id").values_list("citation", flat=True).first()
    return Draw(citation_id, Route.SECOND_VOTE, review.pool_version) if citation_id else None


def _from_samples(review: Review) -> Draw | None:
    items = open_sample_items(review, Route.AUDIT, Route.PROBE).filter(~_leased("pool_id"))
    # An audit also checks what was excluded in bulk.
    items = items.filter(~Exists(standing_of("pool_id").exclude(status=Status.BULK_EXCLUDED)))
    return _first_of(items.exclude(Exists(standing_of("pool_id")), sample__route=Route.PROBE))


def _first_of(items: QuerySet) -> Draw | None:
    item = items.select_related("sample").order_by("id").first()
    if item is None:
        return None
    sample = item.sample
    return Draw(
        item.pool_id,
        sample.route,
        sample.pool_version,
        Shelf.ALL,
        sample.ranking_id,
        item.depth,
        item.probability,
    )


def _from_ranking(member: Member, shelf: Shelf, count: int) -> Iterator[list[Draw]]:
    voters = own_names(member)
    query = _FIRST_FREE.format(
        voters=sql.places(voters),
        citation="entry.citation_id",
        sorted=_SORTED[connection.vendor],
        count=count,
    )
    yield [Draw(*row) for row in sql.rows(query, member.review_id, shelf, *voters)]


def _at_random(review: Review, shelf: Shelf, from_lot: int = 0) -> Draw | None:
    """Before the first ranking, and when the workers have fallen a whole head behind."""
    free = review.citations.pool().filter(~Exists(standing_of()), ~_leased("pk"))
    if shelf != Shelf.ALL:
        free = free.filter(has_abstract=shelf == Shelf.ABSTRACTS)
    by_lot = free.order_by("lot").values_list("id", flat=True)
    citation_id = by_lot.filter(lot__gte=from_lot).first() or by_lot.first()
    if citation_id is None:
        return None
    left = max(review.citation_count - standings(review).count(), 1) if shelf == Shelf.ALL else free.count()
    return Draw(citation_id, Route.RANDOM, review.pool_version, shelf, probability=1 / left)


def _held_by_another(member: Member, stage: str) -> Draw | None:
    """At the very end, a citation that someone is reading may need this member's vote as well."""
    review = member.review
    eligible = review.citations.pool() if stage == Stage.ABSTRACT else assessable(review)
    leases = Lease.objects.filter(member__review=review, stage=stage, citation__in=eligible)
    undecided = leases.filter(
        ~Exists(standing_of("citation", stage)), ~_leased("citation", stage, member=member)
    )
    held = dict(undecided.values_list("citation").annotate(held=Count("id")))
    for citation_id, records in sorted(records_of(list(held)).items()):
        if held[citation_id] < plans.votes_needed(
            review, stage, records, lambda: plans.is_a_team(review), []
        ):
            return Draw(citation_id, Route.SECOND_VOTE, review.pool_version)
    return None
