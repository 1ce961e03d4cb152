"""Any model's rows as Arrow batches that are the same from SQLite and from PostgreSQL."""

from collections.abc import Iterable, Iterator
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from django.apps import apps
from django.db import connection, models

from crowdsurvey.exchange import bulk

MOST_ROWS = 20_000
_MOMENT = pa.timestamp("us")
"""In UTC."""
_TYPES = {
    models.BooleanField: pa.bool_(),
    models.IntegerField: pa.int64(),
    models.FloatField: pa.float64(),
    models.DateTimeField: _MOMENT,
    models.BinaryField: pa.binary(),
    models.CharField: pa.string(),
    models.TextField: pa.string(),
    models.JSONField: pa.string(),
}


def _arrow_type(field: Any) -> Any:
    if field.is_relation:
        return _arrow_type(field.target_field)
    return next(_TYPES[kind] for kind in type(field).__mro__ if kind in _TYPES)


class Table:
    def __init__(self, model: type[models.Model]) -> None:
        self.name = model._meta.db_table
        self.quoted = connection.ops.quote_name(self.name)
        self.key = model._meta.pk
        self.numbered = self.key is model._meta.auto_field
        self._fields = model._meta.concrete_fields
        self.schema = pa.schema([(field.column, _arrow_type(field)) for field in self._fields])

    def read(self) -> Iterator[Any]:
        columns = ", ".join(map(_selected, self._fields))
        with connection.chunked_cursor() as cursor:
            cursor.execute(f'SELECT {columns} FROM {self.quoted} ORDER BY "{self.key.column}"')
            while rows := cursor.fetchmany(self._rows_at_a_time()):
                arrays = map(_array, zip(*rows, strict=True), self.schema.types)
                yield pa.record_batch(list(arrays), schema=self.schema)

    def _rows_at_a_time(self) -> int:
        if pa.binary() in self.schema.types:
            return 1  # Each may hold megabytes.
        unbounded = any(isinstance(f, models.TextField | models.JSONField) for f in self._fields)
        return 1000 if unbounded else MOST_ROWS

    def write(self, batches: Iterable[Any]) -> None:
        for batch in batches:
            rows = zip(*map(_values, batch.columns), strict=True)
            bulk.write_rows(self.name, self.schema.names, rows)


def every_table() -> list[Table]:
    return [Table(model) for model in apps.get_models(include_auto_created=True)]


def _selected(field: Any) -> str:
    """Times and JSON come as text, since making objects of them would take most of the time."""
    column = connection.ops.quote_name(field.column)
    if isinstance(field, models.DateTimeField) and connection.vendor == "postgresql":
        column = f"{column} AT TIME ZONE 'UTC'"
    as_text = isinstance(field, models.DateTimeField | models.JSONField)
    return f"CAST({column} AS TEXT)" if as_text else column


def _array(values: tuple[Any, ...], kind: Any) -> Any:
    if kind == _MOMENT:
        return pa.array(values, pa.string()).cast(kind)
    return pa.array(values).cast(kind) if kind == pa.bool_() else pa.array(values, kind)


def _values(column: Any) -> list[Any]:
    if column.type == _MOMENT:
        # SQLite compares times as text, so they must be spelt exactly as Django spells them.
        column = pc.replace_substring(column.cast(pa.string()), ".000000", "")
    return list(column.to_pylist())
