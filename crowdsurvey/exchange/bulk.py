"""Writing and deleting many rows at the database driver's own speed, in short transactions."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, islice, repeat
from typing import Any

from django.db import Error, connection, transaction
from django.db.models import Max, Model, QuerySet

from crowdsurvey.outages import require_room

ROWS_A_STATEMENT = 400
"""SQLite counts keys and opens its tables afresh for each statement."""


def insert(model: type[Model], columns: Mapping[str, Iterable[Any]], **constants: Any) -> None:
    """Insert rows in order, given as columns of plain numbers and strings by field `attname`.

    `bulk_create` builds an object for each row, which takes several times as long as the write.
    Fields that are not given take their default.
    """
    values = {}
    for field in model._meta.concrete_fields:
        if field.attname in columns:
            values[field.column] = columns[field.attname]
        elif not field.primary_key:
            constant = constants.get(field.attname, field.get_default())
            if constant is not None:
                values[field.column] = repeat(field.get_db_prep_save(constant, connection))
    require_room()
    with transaction.atomic():
        write_rows(
            model._meta.db_table, list(map(str, values)), zip(*values.values(), strict=False)
        )


def write_rows(table: str, columns: Sequence[str], rows: Iterator[Sequence[Any]]) -> None:
    """Insert values as the driver takes them. Needs a transaction, to undo a failure."""
    quote = connection.ops.quote_name
    target = f"{quote(table)} ({', '.join(map(quote, columns))})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            marks = f"({', '.join('?' * len(columns))})"
            while some := list(islice(rows, ROWS_A_STATEMENT)):
                # OR FAIL spares the statement a journal of its own.
                statement = f"INSERT OR FAIL INTO {target} VALUES {', '.join([marks] * len(some))}"
                connection.connection.execute(statement, list(chain.from_iterable(some)))


def inserted(ours: QuerySet[Any], columns: Mapping[str, Any], **constants: Any) -> list[int]:
    """Insert rows and return their keys. Nobody else may be adding to `ours`."""
    last = ours.model._base_manager.aggregate(last=Max("pk", default=0))["last"]
    insert(ours.model, columns, **constants)
    return list(ours.filter(pk__gt=last).order_by("pk").values_list("pk", flat=True))


def delete_gradually(rows: QuerySet[Any], at_once: int = 500) -> None:
    keys = list(rows.values_list("pk", flat=True))
    for start in range(0, len(keys), at_once):
        rows.model._base_manager.filter(pk__in=keys[start : start + at_once]).only("pk").delete()


@contextmanager
def tidied(clear: Callable[[], None]) -> Iterator[None]:
    """Clears what a killed import left, and what this one leaves if it fails, as on a full disk."""
    clear()
    try:
        yield
    except Exception:
        with suppress(Error):  # If the database is away, the next import will do it.
            clear()
        raise
