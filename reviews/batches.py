"""Working on many rows a few hundred at a time: SQLite has one write lock, and limits a query's values."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

from django.db.models import Model, QuerySet

T = TypeVar("T")
M = TypeVar("M", bound=Model)

BATCH_SIZE = 500


def batched(items: Iterable[T], size: int = BATCH_SIZE) -> Iterator[list[T]]:
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch


def pages(rows: QuerySet[M]) -> Iterator[list[M]]:
    """The rows by id. No cursor stays open between pages, so the caller may write, or stream for long."""
    last_id = 0
    while page := list(rows.filter(pk__gt=last_id).order_by("pk")[:BATCH_SIZE]):
        yield page
        last_id = page[-1].pk
