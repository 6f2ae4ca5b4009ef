"""Changes to citations that decisions and features must follow: merges, edits and undoing an import."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import QuerySet
from django.db.models.functions import Coalesce

from citations.fields import clean
from jobs.models import UNFINISHED
from reviews import clusters, staging
from reviews.changes import locked, log, mark_citations_changed
from reviews.errors import Refused
from reviews.models import Citation, DoubtfulPair, Import, Member, Review
from reviews.records import save_text
from screening import bulk, shards, standings
from screening.models import Control, FullText, Lease, SampleItem, Stage


def open_pairs(review: Review) -> QuerySet[DoubtfulPair]:
    """Doubtful pairs that nobody has decided and that are still two citations."""
    done = Import.State.DONE
    pairs = review.doubtful_pairs.filter(same=None, first__source__state=done, second__source__state=done)
    first, second = (Coalesce(f"{side}__duplicate_of", side) for side in ("first", "second"))
    return pairs.alias(first_pool_id=first).exclude(first_pool_id=second).order_by("id")


def decide_pair(member: Member, pair: DoubtfulPair, same: bool) -> None:
    with locked(member.review):
        if not open_pairs(member.review).filter(id=pair.id).update(same=same):
            raise Refused("This pair has been decided already.")
        if same:
            merge(member, pair.first, pair.second)
        else:
            log(member, "duplicates.kept_apart", f"Kept records {pair.first_id} and {pair.second_id} apart.")


def reopen_pair(member: Member, pair: DoubtfulPair) -> None:
    with locked(member.review):
        pair.refresh_from_db()
        if pair.same and pair.first.pool_id == pair.second.pool_id:
            unmerge(member, pair.second if pair.second.duplicate_of_id else pair.first)
        DoubtfulPair.objects.filter(id=pair.id).update(same=None)


def merge(member: Member, first: Citation, second: Citation) -> None:
    """The earlier citation stands for both from now on, with the decisions of both."""
    with locked(member.review) as review:
        _refuse_during_imports(review)
        records = Citation.objects.imported().filter(id__in=[first.id, second.id])
        ids = sorted({record.pool_id for record in records.only("duplicate_of")})
        if len(ids) < 2:
            raise Refused("These are one citation already.")
        clusters.join(*ids)
        _hand_over(*ids)
        _follow(review, ids, added=-1)
        log(member, "duplicates.merged", f"Merged record {ids[1]} into {ids[0]}.", kept=ids[0], merged=ids[1])


def unmerge(member: Member, record: Citation) -> None:
    """The record becomes a citation again, with the decisions that were made on it before the merge."""
    with locked(member.review) as review:
        _refuse_during_imports(review)
        record.refresh_from_db()
        kept_id = record.duplicate_of_id
        if kept_id is None:
            raise Refused("This record is not merged into another.")
        clusters.detach(record.id)
        _follow(review, [kept_id, record.id], added=1)
        log(
            member,
            "duplicates.unmerged",
            f"Took record {record.id} out of {kept_id}.",
            kept=kept_id,
            merged=record.id,
        )


def edit(member: Member, citation: Citation, title: str, abstract: str) -> None:
    with locked(member.review) as review:
        citation.refresh_from_db()
        after = {"title": clean(title), "abstract": abstract}
        if not (after["title"] or clean(abstract)):
            raise Refused("A citation needs a title or an abstract.")
        before = {
            name: getattr(citation, name) for name, text in after.items() if getattr(citation, name) != text
        }
        if not before:
            return
        citation.title = after["title"]
        if "abstract" in before:
            citation.abstract, citation.own_abstract, citation.edited = abstract, None, True
        save_text(citation)
        shards.mark_stale(review, [citation.id])
        mark_citations_changed(review)
        summary = f"Edited the {' and the '.join(before)} of citation {citation.id}."
        log(member, "citation.edited", summary, citation=citation.id, before=before)


@dataclass(frozen=True)
class UndoEffect:
    leaving: int  # citations that no other import holds
    staying: int  # citations that another import holds too; they keep their decisions
    decided_leaving: int
    restores_runs: bool  # whether the reading before the import counts for the stopping test again


def effect_of_undo(source: Import) -> UndoEffect:
    own = source.citations.pool()
    leaving = own.exclude(id__in=_held_elsewhere(source).values("duplicate_of"))
    count = leaving.count()
    staying, decided = own.count() - count, leaving.filter(standings__isnull=False).distinct().count()
    return UndoEffect(count, staying, decided, not staying and _is_an_unused_last_growth(source))


def _is_an_unused_last_growth(source: Import) -> bool:
    """Nothing was drawn from the larger pool, so its version can be given up and used again."""
    review, version = source.review, source.review.pool_version
    made_it = review.events.filter(
        action="import.done", detail__source=source.id, detail__pool_version=version
    )
    read = review.decisions.filter(stage=Stage.ABSTRACT, serving__pool_version=version)
    return made_it.exists() and not read.exists() and not review.samples.filter(pool_version=version).exists()


def undo_import(member: Member, source: Import) -> None:
    """Hide the import's records. Their decision rows stay in the trail."""
    with locked(member.review) as review:
        _refuse_during_imports(review)
        source = review.imports.get(id=source.id)
        if source.state != Import.State.DONE:
            raise Refused("Only a finished import can be undone.")
        for action in bulk.undoable(member).filter(source=source):
            bulk.undo(member, action)
        effect = effect_of_undo(source)
        heirs = dict(_held_elsewhere(source).order_by("-id").values_list("duplicate_of", "id"))
        lent_to = source.citations.exclude(duplicate_of=None).exclude(duplicate_of__source=source)
        touched = {*heirs.values(), *lent_to.values_list("duplicate_of", flat=True)}
        Import.objects.filter(id=source.id).update(state=Import.State.UNDONE)
        for hidden_id, heir_id in heirs.items():
            clusters.detach(heir_id)
            clusters.join(heir_id, hidden_id)
            _hand_over(heir_id, hidden_id)
        _pass_on_edits(review, heirs)
        if effect.restores_runs:
            Lease.objects.filter(member__review=review, serving__pool_version=review.pool_version).delete()
            review.queue.filter(ranking__pool_version=review.pool_version).delete()
            review.pool_version -= 1
            review.save(update_fields=["pool_version"])
        for gone in (SampleItem, Control):
            gone.objects.filter(citation__source=source).delete()
        review.standings.filter(citation__source=source).delete()
        source.shards.all().delete()
        _follow(review, touched, added=-effect.leaving)
        summary = f"Undid the import of {source.file_name}: {effect.leaving:,} citations left the review."
        log(member, "import.undone", summary, source=source.id)


def dismiss_import(member: Member, source: Import) -> None:
    """Forget a file that could not be imported."""
    with locked(member.review) as review:
        source.refresh_from_db()
        if not source.failed:
            raise Refused("Only an import that failed can be removed.")
        staging.discard(source)
        source.delete()
        if (
            not review.imports.filter(sha256=source.sha256).exists()
            and not review.full_texts.filter(pdf_sha256=source.sha256).exists()
        ):
            source.path.unlink(missing_ok=True)


def _held_elsewhere(source: Import) -> QuerySet[Citation]:
    """The records of other imports that are merged into this import's citations."""
    return Citation.objects.imported().filter(duplicate_of__source=source).exclude(source=source)


def _hand_over(kept_id: int, other_id: int) -> None:
    """What was set up for a record that leaves the pool passes to the citation that stands for it."""
    SampleItem.objects.filter(citation=other_id).update(citation=kept_id)
    for model in (Control, FullText):
        if not model.objects.filter(citation=kept_id).exists():
            model.objects.filter(citation=other_id).update(citation=kept_id)


def _pass_on_edits(review: Review, heirs: dict[int, int]) -> None:
    edits = review.events.filter(action="citation.edited").values_list("detail", flat=True)
    for edited in Citation.objects.filter(id__in={edit["citation"] for edit in edits} & heirs.keys()):
        heir = Citation.objects.get(id=heirs[edited.id])
        heir.title = edited.title
        if edited.edited:
            heir.abstract, heir.own_abstract, heir.edited = edited.abstract, None, True
        save_text(heir)
        shards.mark_stale(review, [heir.id])


def _follow(review: Review, citation_ids: Iterable[int], added: int) -> None:
    ids = list(citation_ids)
    shards.mark_stale(review, clusters.show_fullest_abstracts(ids))
    standings.refresh(review, ids)
    mark_citations_changed(review, added)


def _refuse_during_imports(review: Review) -> None:
    # A running import is matching against the citations as they are.
    if review.imports.filter(state=Import.State.PENDING, job__state__in=UNFINISHED).exists():
        raise Refused("An import is running. Try again when it has finished.")
