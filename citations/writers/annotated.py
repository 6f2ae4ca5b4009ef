from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from citations.labels import OWN_NOTE
from citations.record import Record


@dataclass(frozen=True, slots=True)
class Annotated:
    """A record with the caller's own columns, such as its decision."""

    record: Record
    values: dict[str, str] = field(default_factory=dict)

    def notes(self, columns: Sequence[str]) -> list[str]:
        """The record's notes and then the columns, for formats that have no columns."""
        own = [f"{OWN_NOTE} {column}: {self.values[column]}" for column in columns if self.values.get(column)]
        return self.record.notes + own


def join_items(items: list[str], split: Callable[[str], list[str]]) -> str:
    """Items in one field. A last semicolon keeps a lone "Diabetes Mellitus, Type 2" from being split."""
    joined = "; ".join(items)
    return f"{joined};" if len(items) == 1 and split(joined) != items else joined
