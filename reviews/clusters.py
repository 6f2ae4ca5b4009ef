"""The records of one publication. `screening.merging` calls these, since decisions move with them."""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models import F, Q
from django.utils import timezone

from reviews.batches import Row, batched, update
from reviews.models import Citation, Import
from reviews.records import text_row


def join(kept_id: int, other_id: int) -> None:
    """Point a citation, and all that pointed to it, at the one kept."""
    now = timezone.now()
    for record_id, moved_at in Citation.objects.filter(duplicate_of=other_id).values_list("id", "moved_at"):
        Citation.objects.filter(id=record_id).update(
            duplicate_of=kept_id, moved_at=[*moved_at, now.timestamp()]
        )
    Citation.objects.filter(id=other_id).update(duplicate_of=kept_id, merged_at=now)


def detach(record_id: int) -> None:
    """Make a merged record a citation again, with the records that it stood for before."""
    kept_id, merged_at = Citation.objects.values_list("duplicate_of", "merged_at").get(id=record_id)
    moment = merged_at and merged_at.timestamp()
    for other_id, moved_at in Citation.objects.filter(duplicate_of=kept_id).values_list("id", "moved_at"):
        if moment in moved_at:
            before = moved_at[: moved_at.index(moment)]
            Citation.objects.filter(id=other_id).update(duplicate_of=record_id, moved_at=before)
    Citation.objects.filter(id=record_id).update(duplicate_of=None, merged_at=None, moved_at=[])


def show_fullest_abstracts(citation_ids: Iterable[int]) -> list[int]:
    """Give each citation the longest abstract among its records. Returns the ids of those that changed."""
    changed = []
    for ids in batched(citation_ids):
        rows = with_fullest_abstracts(ids)
        update(Citation, rows)
        changed += [row["id"] for row in rows]
    return changed


def with_fullest_abstracts(citation_ids: list[int]) -> list[Row]:
    """The changes that this takes, for a batch of citations."""
    offered = defaultdict(list)
    # An import that is still hidden offers its abstracts to its own citations only.
    visible = Q(source__state=Import.State.DONE) | Q(source=F("duplicate_of__source"))
    merged = Citation.objects.filter(visible, duplicate_of__in=citation_ids)
    for citation_id, abstract, own in merged.values_list("duplicate_of", "abstract", "own_abstract"):
        offered[citation_id].append(abstract if own is None else own)
    rows = []
    for citation in Citation.objects.filter(id__in=citation_ids, edited=False).defer("search_text"):
        own = citation.abstract if citation.own_abstract is None else citation.own_abstract
        fullest = max([own, *offered[citation.id]], key=len)
        if fullest != citation.abstract:
            citation.abstract, citation.own_abstract = fullest, None if fullest == own else own
            rows.append(text_row(citation))
    return rows
