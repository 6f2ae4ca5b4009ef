"""Between the records of files and the citations of the database."""

from collections.abc import Iterable, Iterator

from django.db.models import QuerySet

from citations.duplicates import Fingerprint, fingerprint, hashed_keys
from citations.record import Record
from models_ml.documents import Document
from models_ml.tokens import split_words
from reviews.batches import Row, among, batched, update
from reviews.models import Citation, Import
from reviews.search import searchable

# The fields that are the same on both sides.
COPIED = (
    *("title", "abstract", "authors", "year", "journal", "volume", "issue", "pages"),
    *("url", "keywords", "kind", "notes", "extra"),
)
LENT = ("title", "abstract", "doi", "pmid")  # see `reviews.lending`
SORTING_CHARS = 80


def to_row(record: Record, its_fingerprint: Fingerprint, source: Import) -> Row:
    return {
        "review_id": source.review_id,
        "source_id": source.id,
        "doi": record.doi or "",
        "pmid": record.pmid or "",
        "place": record.place,
        "labels": record.labels,
        "marks": record.marks,
        **{name: getattr(record, name) for name in COPIED},
        **_derived(record, its_fingerprint),
    }


def to_record(citation: Citation) -> Record:
    """Without the decisions of its file: a review's own decisions are written apart."""
    copied = {name: getattr(citation, name) for name in COPIED}
    return Record(doi=citation.doi or None, pmid=citation.pmid or None, **copied)


def fingerprints_of(record_ids: Iterable[int]) -> dict[int, Fingerprint]:
    """By id, ascending."""
    found = {}
    for ids in batched(sorted(record_ids)):
        for row in (
            Citation.objects.filter(id__in=among(ids)).order_by("id").values("id", "doi", "pmid", *COPIED)
        ):
            record_id = row.pop("id")
            found[record_id] = fingerprint(Record(**row))
    return found


def to_documents(citations: QuerySet[Citation]) -> dict[int, Document]:
    """What the model reads of each citation, by id."""
    rows = citations.values_list("id", "title", "abstract", "keywords", "authors", "year")
    return {
        citation_id: Document(title, abstract, "; ".join(keywords), "; ".join(authors), year)
        for citation_id, title, abstract, keywords, authors, year in rows
    }


def search_texts(citations: QuerySet[Citation]) -> Iterator[tuple[int, str]]:
    """What a search reads of each citation, with its id."""
    columns = "id", "title", "abstract", "keywords", "authors", "journal", "doi", "pmid", "year"
    for row in citations.order_by("id").values_list(*columns).iterator():
        citation_id, title, abstract, keywords, authors, journal, doi, pmid, year = row
        yield (
            citation_id,
            searchable(title, abstract, *keywords, *authors, journal, doi, pmid, str(year or "")),
        )


def derived_fields(citation: Citation) -> Row:
    """What follows from a citation's other fields."""
    record = to_record(citation)
    return _derived(record, fingerprint(record))


def _derived(record: Record, its_fingerprint: Fingerprint) -> Row:
    opening = (record.title or record.abstract)[: 2 * SORTING_CHARS]
    return {
        "has_abstract": bool(record.abstract),
        "sorting_title": " ".join(split_words(opening))[:SORTING_CHARS],
        "match_keys": hashed_keys(its_fingerprint),
    }


def text_row(citation: Citation) -> Row:
    """For `batches.update`, after a change to a field that duplicates lend each other."""
    names = "id", *LENT, *(f"own_{name}" for name in LENT), "edited", "title_edited"
    return {name: getattr(citation, name) for name in names} | derived_fields(citation)


def save_text(citation: Citation) -> None:
    update(Citation, [text_row(citation)])
