from dataclasses import dataclass

MAX_FACETS = 8  # their combinations double with each
MAX_TERMS = 2000  # in one facet


class FacetError(ValueError):
    """The message is written for users."""


@dataclass(frozen=True)
class Facet:
    """A term is a word or a phrase. In a word, * stands for any letters and ? for one or none."""

    name: str
    terms: tuple[str, ...]
