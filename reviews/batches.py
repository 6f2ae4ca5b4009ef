"""Working on many rows a few hundred at a time: SQLite has one write lock, and limits a query's values."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from operator import attrgetter
from typing import TypeVar

from django.db import connection
from django.db.models import JSONField, Model, QuerySet

T = TypeVar("T")
M = TypeVar("M", bound=Model)

BATCH_SIZE = 500


def batched(items: Iterable[T], size: int = BATCH_SIZE) -> Iterator[list[T]]:
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch


def insert(rows: Sequence[Model]) -> None:
    """As `bulk_create` at a fifth of its cost, for rows of plain and JSON values. It sets no ids."""
    if not rows:
        return
    meta, quote = rows[0]._meta, connection.ops.quote_name
    fields = [field for field in meta.concrete_fields if not field.primary_key]
    table = f"{quote(meta.db_table)} ({', '.join(quote(str(field.column)) for field in fields)})"
    columns = []
    for field in fields:
        values = map(attrgetter(field.attname), rows)
        columns.append(map(json.dumps, values) if isinstance(field, JSONField) else values)
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with connection.wrap_database_errors, cursor.copy(f"COPY {table} FROM STDIN") as copy:
                for row in zip(*columns, strict=True):
                    copy.write_row(row)
        else:
            marks = ", ".join(["%s"] * len(fields))
            cursor.executemany(f"INSERT INTO {table} VALUES ({marks})", list(zip(*columns, strict=True)))


def pages(rows: QuerySet[M]) -> Iterator[list[M]]:
    """The rows by id. No cursor stays open between pages, so the caller may write, or stream for long."""
    last_id = 0
    while page := list(rows.filter(pk__gt=last_id).order_by("pk")[:BATCH_SIZE]):
        yield page
        last_id = page[-1].pk
