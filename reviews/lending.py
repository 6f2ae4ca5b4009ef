"""A citation shows the best title, abstract, DOI and PMID among its records. Each record keeps its own.

What a look-up filled in comes last.
"""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models import Exists, F, OuterRef, Q
from django.db.models.functions import Length

from reviews.batches import Row, batched, update
from reviews.clusters import through_merges
from reviews.models import Citation, CitationQuerySet, FilledValue, Import
from reviews.records import LENT, text_row

EDIT_FLAGS = {"title": "title_edited", "abstract": "edited"}


def lend(record_ids: Iterable[int]) -> list[int]:
    """Returns the ids of the records whose text changed."""
    changed = []
    for ids in batched(record_ids):
        rows = rows_to_change(ids)
        update(Citation, rows)
        changed += [row["id"] for row in rows]
    return changed


def rows_to_change(record_ids: list[int], arriving: Import | None = None) -> list[Row]:
    """For a batch of records. `arriving` is an import that lends although it is not finished yet."""
    duplicates: dict[int | None, list[tuple[Citation, bool]]] = defaultdict(list)
    merged = Citation.objects.filter(duplicate_of__in=record_ids).annotate(state=F("source__state"))
    columns = [*LENT, *(f"own_{name}" for name in LENT), *EDIT_FLAGS.values(), "source", "duplicate_of"]
    for record in merged.only(*columns).order_by("id"):
        lends = record.state == Import.State.DONE or (arriving and record.source_id == arriving.id)
        duplicates[record.duplicate_of_id].append((record, bool(lends)))
    filled = FilledValue.objects.filter(Q(citation__in=record_ids) | Q(citation__in=merged.values("id")))
    fills = {(each.pool_id, each.field): each.value for each in through_merges(filled).order_by("-id")}
    rows = []
    for citation in Citation.objects.filter(id__in=record_ids):
        best = {
            name: _best(name, citation, duplicates[citation.id], fills.get((citation.id, name), ""))
            for name in LENT
        }
        if any(getattr(citation, name) != text for name, text in best.items()):
            for name, text in best.items():
                own = citation.own(name)
                setattr(citation, f"own_{name}", None if text == own else own)
                setattr(citation, name, text)
            rows.append(text_row(citation))
    return rows


def _best(name: str, citation: Citation, duplicates: list[tuple[Citation, bool]], filled: str) -> str:
    if flag := EDIT_FLAGS.get(name):
        # A person's correction wins, even if the import of the record that they corrected is undone.
        for record in (citation, *(record for record, _ in reversed(duplicates))):
            if getattr(record, flag):
                return record.own(name)
    texts = [citation.own(name), *(record.own(name) for record, lends in duplicates if lends)]
    return (max(texts, key=len) if name == "abstract" else next(filter(None, texts), "")) or filled


def offered_more(duplicates: CitationQuerySet) -> list[int]:
    """The citations to which these duplicates can add."""
    more = Q(length__gt=Length("duplicate_of__abstract"))
    for name in ("title", "doi", "pmid"):
        more |= Q(**{f"duplicate_of__{name}": ""}) & ~Q(**{name: ""})
    more |= Q(Exists(FilledValue.objects.filter(citation=OuterRef("duplicate_of"))))
    offering = duplicates.alias(length=Length("abstract")).filter(more)
    return sorted(set(offering.values_list("duplicate_of", flat=True)))
