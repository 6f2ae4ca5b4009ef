"""The records of one publication. `screening.merging` calls these, since decisions move with them."""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models import F, Q
from django.utils import timezone

from reviews.batches import batched
from reviews.models import Citation, CitationQuerySet, Import
from reviews.records import save_text


def records_of(citation: Citation) -> CitationQuerySet:
    """The citation and the records merged into it."""
    return Citation.objects.imported().filter(Q(id=citation.id) | Q(duplicate_of=citation)).order_by("id")


def join(kept_id: int, other_id: int) -> None:
    """Point a record, and all that pointed to it, at the one kept."""
    moved = Citation.objects.filter(Q(id=other_id) | Q(duplicate_of=other_id)).exclude(id=kept_id)
    moved.update(duplicate_of=kept_id, merged_at=timezone.now())
    detach(kept_id)


def detach(record_id: int) -> None:
    Citation.objects.filter(id=record_id).update(duplicate_of=None, merged_at=None)


def show_fullest_abstracts(citation_ids: Iterable[int]) -> list[int]:
    """Give each citation the longest abstract among its records. Returns the ids of those that changed."""
    changed = []
    for ids in batched(citation_ids):
        offered = defaultdict(list)
        # An import that is still hidden offers its abstracts to its own citations only.
        visible = Q(source__state=Import.State.DONE) | Q(source=F("duplicate_of__source"))
        merged = Citation.objects.filter(visible, duplicate_of__in=ids)
        for citation_id, abstract, own in merged.values_list("duplicate_of", "abstract", "own_abstract"):
            offered[citation_id].append(abstract if own is None else own)
        for citation in Citation.objects.filter(id__in=ids, edited=False).defer("search_text"):
            own = citation.abstract if citation.own_abstract is None else citation.own_abstract
            fullest = max([own, *offered[citation.id]], key=len)
            if fullest != citation.abstract:
                citation.abstract, citation.own_abstract = fullest, None if fullest == own else own
                save_text(citation)
                changed.append(citation.id)
    return changed
