from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Document:
    """The text of a citation that rankers read."""

    title: str
    abstract: str = ""
    keywords: str = ""

    @property
    def has_abstract(self) -> bool:
        return bool(self.abstract.strip())
