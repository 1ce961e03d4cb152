"""Writing many rows at the database driver's own speed."""

from collections.abc import Iterable, Mapping
from itertools import repeat
from typing import Any

from django.db import connection, transaction
from django.db.models import Model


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
    quote = connection.ops.quote_name
    target = f"{quote(model._meta.db_table)} ({', '.join(quote(str(name)) for name in values)})"
    rows = zip(*values.values(), strict=False)
    with transaction.atomic(), connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            marks = ", ".join(["%s"] * len(values))
            cursor.executemany(f"INSERT INTO {target} VALUES ({marks})", rows)  # type: ignore[arg-type]
