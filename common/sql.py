"""Plain SQL, for the small queries that every decision makes.

The ORM takes several times as long to build such a query as the database takes to run it: through the ORM
alone, the screening loop costs three times as much. Use the ORM everywhere else.

PostgreSQL prepares a query that comes often, and may then use one plan whatever its arguments. So write a
value that decides the plan, such as a rare state or a limit, into the text.
"""

from collections.abc import Collection, Sequence
from datetime import datetime
from functools import cache
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import BigIntegerField, Model
from django.db.models.base import ModelState

from common.cursors import cursor_for

M = TypeVar("M", bound=Model)
N = TypeVar("N", bound=Model)

ROWS_PER_INSERT = 500  # SQLite limits a query's values


def rows(query: str, *arguments: Any) -> list[tuple[Any, ...]]:
    cursor, query = cursor_for(query)
    cursor.execute(query, [_adapt(each) for each in arguments])
    return cursor.fetchall()


def value(query: str, *arguments: Any) -> Any:
    """The first column of the first row, or None."""
    found = rows(query, *arguments)
    return found[0][0] if found else None


def change(query: str, *arguments: Any) -> int:
    """Returns how many rows it changed."""
    return len(rows(f"{query} RETURNING id", *arguments))


def objects(model: type[M], clauses: str, *arguments: Any) -> list[M]:
    """`clauses` follow `SELECT ... FROM table`."""
    table = _table(model)
    return [
        table.load(row) for row in rows(f"SELECT {table.columns} FROM {table.name} {clauses}", *arguments)
    ]


def first(model: type[M], clauses: str, *arguments: Any) -> M | None:
    return next(iter(objects(model, clauses, *arguments)), None)


def pairs(model: type[M], joined: type[N], clauses: str, *arguments: Any) -> list[tuple[M, N | None]]:
    """As `objects`, each with its row of a table that `clauses` join, under that table's own name."""
    left, right = _table(model), _table(joined)
    split = len(left.names)
    return [
        (left.load(row[:split]), None if row[split] is None else right.load(row[split:]))
        for row in rows(f"SELECT {left.columns}, {right.columns} FROM {left.name} {clauses}", *arguments)
    ]


def delete(model: type[M], clauses: str, *arguments: Any) -> list[M]:
    """Returns what it deleted. Nothing cascades."""
    table = _table(model)
    return [
        table.load(row)
        for row in rows(f"DELETE FROM {table.name} {clauses} RETURNING {table.columns}", *arguments)
    ]


def create(new: Sequence[M]) -> Sequence[M]:
    """As `bulk_create`, but a field with a `db_default` needs a value."""
    database = connections[DEFAULT_DB_ALIAS]
    for start in range(0, len(new), ROWS_PER_INSERT):
        batch = new[start : start + ROWS_PER_INSERT]
        table = _table(type(batch[0]), without="id")
        values = [
            field.get_db_prep_save(getattr(each, field.attname), database)
            for each in batch
            for field in table.fields
        ]
        marks = ", ".join([places(table.fields)] * len(batch))
        query = f"INSERT INTO {table.name} ({table.bare_columns}) VALUES {marks} RETURNING id"
        # Ids rise in the order of the values, but SQLite may return them in any order.
        for each, (new_id,) in zip(batch, sorted(rows(query, *values)), strict=True):
            each.pk, each._state.adding, each._state.db = new_id, False, DEFAULT_DB_ALIAS
    return new


def places(items: Collection[object]) -> str:
    """What follows `IN`, for these arguments."""
    return f"({', '.join(['%s'] * len(items)) or 'NULL'})"


class _Table(Generic[M]):
    """What the ORM would work out again for each query."""

    def __init__(self, model: type[M], without: str) -> None:
        self.model, self.name = model, model._meta.db_table
        self.fields = [field for field in model._meta.concrete_fields if field.name != without]
        self.names = [field.attname for field in self.fields]
        quoted = [connection.ops.quote_name(str(field.column)) for field in self.fields]
        self.bare_columns = ", ".join(quoted)
        self.columns = ", ".join(f"{self.name}.{column}" for column in quoted)
        self.converters = [
            (place, convert, column)
            for place, column in enumerate(field.cached_col for field in self.fields)
            for convert in connection.ops.get_db_converters(column) + column.get_db_converters(connection)
        ]

    def load(self, row: Sequence[Any]) -> M:
        values = list(row)
        for place, convert, column in self.converters:
            values[place] = convert(values[place], column, connection)
        # As unpickling does it. No model has code that waits for its `__init__`, which is slow.
        found, state = self.model.__new__(self.model), ModelState()
        state.adding, state.db = False, DEFAULT_DB_ALIAS
        vars(found).update(zip(self.names, values, strict=True), _state=state)
        return found


@cache
def _table(model: type[Model], without: str = "") -> _Table[Any]:
    return _Table(model, without)


def _adapt(argument: Any) -> Any:
    if isinstance(argument, int):
        # No row has so large an id, and SQLite refuses to look for one.
        return None if abs(argument) > BigIntegerField.MAX_BIGINT else argument
    if isinstance(argument, datetime):
        return connection.ops.adapt_datetimefield_value(argument)
    return str(argument) if isinstance(argument, str) else argument  # a choice becomes its text
