from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Document:
    """What rankers read of a citation. Keywords, and authors, are joined by semicolons."""

    title: str
    abstract: str = ""
    keywords: str = ""
    authors: str = ""
    year: int | None = None

    @property
    def has_abstract(self) -> bool:
        return bool(self.abstract.strip())
