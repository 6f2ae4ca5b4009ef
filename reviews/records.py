"""Between the records of files and the citations of the database."""

from django.db.models import QuerySet

from citations.record import Record
from models_ml.documents import Document
from reviews.models import Citation, Import
from reviews.search import searchable

# The fields that are the same on both sides.
COPIED = (
    *("title", "abstract", "authors", "year", "journal", "volume", "issue", "pages"),
    *("url", "keywords", "kind", "notes", "extra"),
)


def to_citation(record: Record, source: Import) -> Citation:
    citation = Citation(
        review_id=source.review_id,
        source_id=source.id,
        doi=record.doi or "",
        pmid=record.pmid or "",
        place=record.place,
        labels=record.labels,
        **{name: getattr(record, name) for name in COPIED},
    )
    update_derived_fields(citation)
    return citation


def to_record(citation: Citation) -> Record:
    """Without the decisions of its file: a review's own decisions are written apart."""
    copied = {name: getattr(citation, name) for name in COPIED}
    return Record(doi=citation.doi or None, pmid=citation.pmid or None, **copied)


def to_documents(citations: QuerySet[Citation]) -> dict[int, Document]:
    """What the model reads of each citation, by id."""
    rows = citations.values_list("id", "title", "abstract", "keywords", "authors", "year")
    return {
        citation_id: Document(title, abstract, "; ".join(keywords), "; ".join(authors), year)
        for citation_id, title, abstract, keywords, authors, year in rows
    }


def update_derived_fields(citation: Citation) -> None:
    citation.has_abstract = bool(citation.abstract)
    citation.search_text = searchable(
        citation.title,
        citation.abstract,
        *citation.keywords,
        *citation.authors,
        citation.journal,
        citation.doi,
        citation.pmid,
        str(citation.year or ""),
    )


def save_text(citation: Citation) -> None:
    update_derived_fields(citation)
    citation.save(update_fields=["title", "abstract", "own_abstract", "has_abstract", "search_text"])
