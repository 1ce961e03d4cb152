"""What differs between the two databases when all of one is read, or replaced."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import connection, transaction
from django.db.migrations.recorder import MigrationRecorder

from crowdsurvey.operations.backups.tables import Table


def _run(sql: str, values: Sequence[Any] | None = None) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        return list(cursor.fetchall()) if cursor.description else []


def migrations() -> list[str]:
    return sorted(map(".".join, MigrationRecorder(connection).applied_migrations()))


@contextmanager
def snapshot() -> Iterator[None]:
    """Every query sees the same instant, and no writer waits."""
    if connection.vendor == "postgresql":
        with transaction.atomic():
            _run("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            _run("SET LOCAL extra_float_digits = 3")
            _run("SET LOCAL DateStyle = ISO")
            yield
        return
    _run("BEGIN DEFERRED")  # `atomic` would take the one writer's place.
    try:
        yield
    finally:
        connection.connection.rollback()


def last_id(table: Table) -> int:
    if connection.vendor == "postgresql":
        sql = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))"
        return int(_run(sql, [table.quoted, table.key.column])[0][0] or 0)
    return int(
        _run("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [table.name])[0][0] or 0
    )


def others_are_connected() -> bool:
    """For servers on other machines, whose lock file we cannot see."""
    others = (
        "SELECT 1 FROM pg_stat_activity WHERE datname = current_database()"
        " AND usename = current_user AND backend_type = 'client backend'"
        " AND pid != pg_backend_pid()"
    )
    if connection.vendor != "postgresql" or not _run(others):
        return False
    time.sleep(1)  # One that has just been closed is listed for a moment longer.
    return bool(_run(others))


@contextmanager
def emptied(tables: Sequence[Table], last_ids: Mapping[str, int]) -> Iterator[None]:
    """One transaction, in which to fill the tables in any order. References are checked last."""
    empty = _emptied_postgresql if connection.vendor == "postgresql" else _emptied_sqlite
    with empty(tables):
        yield
        for table in tables:
            if table.numbered:
                _count_on(table, last_ids.get(table.name, 0))


def _count_on(table: Table, last: int) -> None:
    column = connection.ops.quote_name(str(table.key.column))
    last = max(last, _run(f"SELECT max({column}) FROM {table.quoted}")[0][0] or 0)
    if connection.vendor == "postgresql":
        # Unlike `setval`, this is undone with the transaction.
        _run(f"ALTER TABLE {table.quoted} ALTER {column} RESTART WITH {max(last, 1):d}")
        if last:
            _run("SELECT nextval(pg_get_serial_sequence(%s, %s))", [table.quoted, table.key.column])
    else:
        _run("DELETE FROM sqlite_sequence WHERE name = %s", [table.name])
        _run("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table.name, last])


@contextmanager
def _emptied_sqlite(tables: Sequence[Table]) -> Iterator[None]:
    with connection.constraint_checks_disabled(), transaction.atomic():
        for table in tables:
            _run(f"DELETE FROM {table.quoted}")
        yield
        connection.check_constraints()
    _run("PRAGMA wal_checkpoint(TRUNCATE)")  # The log has grown as large as the data.


@contextmanager
def _emptied_postgresql(tables: Sequence[Table]) -> Iterator[None]:
    """A foreign key that is added to a full table is checked by one join, not a row at a time."""
    names = ", ".join(table.quoted for table in tables)
    with transaction.atomic():
        keys = _run(
            "SELECT conrelid::regclass::text, quote_ident(conname), pg_get_constraintdef(oid)"
            " FROM pg_constraint WHERE contype = 'f' AND conrelid = ANY(%s::text[]::regclass[])",
            [[table.quoted for table in tables]],
        )
        for owner, name, _ in keys:
            _run(f"ALTER TABLE {owner} DROP CONSTRAINT {name}")
        _run(f"TRUNCATE {names}")
        yield
        _run(f"ANALYZE {names}")
        for owner, name, definition in keys:
            _run(f"ALTER TABLE {owner} ADD CONSTRAINT {name} {definition}")
