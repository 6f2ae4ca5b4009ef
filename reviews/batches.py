"""Working on many rows a few hundred at a time: SQLite has one write lock, and limits a query's values."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from operator import itemgetter
from typing import Any, TypeVar

from django.db import connection
from django.db.models import DateTimeField, Field, JSONField, Model, QuerySet

T = TypeVar("T")
M = TypeVar("M", bound=Model)
Row = dict[str, Any]  # by column, so `review_id` and not `review`

BATCH_SIZE = 500


def batched(items: Iterable[T], size: int = BATCH_SIZE) -> Iterator[list[T]]:
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch


def insert(model: type[Model], rows: Sequence[Row]) -> None:
    """As `bulk_create`, without building objects. Columns that the rows leave out get their defaults."""
    if not rows:
        return
    fields = [field for field in model._meta.concrete_fields if not field.primary_key]
    table = f"{model._meta.db_table} ({', '.join(map(_quoted, fields))})"
    values = zip(*(_column(field, rows) for field in fields), strict=True)
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with connection.wrap_database_errors, cursor.copy(f"COPY {table} FROM STDIN") as copy:
                for row in values:
                    copy.write_row(row)
        else:
            cursor.executemany(
                f"INSERT INTO {table} VALUES ({', '.join(['%s'] * len(fields))})", list(values)
            )


def update(model: type[Model], rows: Sequence[Row]) -> None:
    """As `bulk_update`, which holds SQLite's write lock twenty times as long. Each row names its `id` too."""
    if not rows:
        return
    key = model._meta.pk
    fields = [field for field in model._meta.concrete_fields if field.attname in rows[0] and field is not key]
    changes = ", ".join(f"{_quoted(field)} = %s" for field in fields)
    values = zip(*(_column(field, rows) for field in (*fields, key)), strict=True)
    with connection.cursor() as cursor:
        cursor.executemany(f"UPDATE {model._meta.db_table} SET {changes} WHERE id = %s", list(values))


def _quoted(field: Field) -> str:
    return connection.ops.quote_name(str(field.column))


def _column(field: Field, rows: Sequence[Row]) -> Iterable[Any]:
    name = field.attname
    values = map(itemgetter(name), rows) if name in rows[0] else (field.get_default() for _ in rows)
    if isinstance(field, JSONField):
        return ("[]" if value == [] else "{}" if value == {} else json.dumps(value) for value in values)
    if isinstance(field, DateTimeField):
        return map(connection.ops.adapt_datetimefield_value, values)
    return values


def pages(rows: QuerySet[M]) -> Iterator[list[M]]:
    """The rows by id. No cursor stays open between pages, so the caller may write, or stream for long."""
    last_id = 0
    while page := list(rows.filter(pk__gt=last_id).order_by("pk")[:BATCH_SIZE]):
        yield page
        last_id = page[-1].pk
