"""Reading many rows as Arrow columns, at the database driver's own speed.

Arrow is slow to load, so the web server imports this only when it needs it.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import orjson
import pyarrow as pa
import pyarrow.compute as pc
from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.models import BooleanField, QuerySet
from django.db.models.expressions import RawSQL

from crowdsurvey.survey import packed_columns
from crowdsurvey.survey.models import Answer, Ballot

Batch = Any
"""A `pyarrow.RecordBatch`."""

ROWS_AT_ONCE = 5000
ROWS_A_PAGE = 10_000
"""To join a page to its participants, PostgreSQL may go through them all."""
BALLOTS_AT_ONCE = 1000
_TYPES = {
    "BinaryField": pa.binary(),
    "BooleanField": pa.bool_(),
    "CharField": pa.string(),
    "DateTimeField": pa.timestamp("us", "UTC"),
    "FloatField": pa.float64(),
    "JSONField": pa.string(),
    "TextField": pa.string(),
}
"""Any other field is a whole number."""


def read(rows: QuerySet[Any], *fields: str) -> Batch:
    """As `values_list`, in any order, with a column named after each field. JSON stays text."""
    compiler = rows.values_list(*fields).query.get_compiler(connection=connection)
    try:
        sql, values = compiler.as_sql()
    except EmptyResultSet:
        sql, values = "", ()
    kinds = [column.output_field.get_internal_type() for column, *_ in compiler.select]
    row = [(name, _TYPES.get(kind, pa.int64())) for name, kind in zip(fields, kinds, strict=True)]
    if not sql:
        return pa.RecordBatch.from_pylist([], pa.schema(row))
    with connection.cursor() as cursor:
        _prefer_binary(cursor)
        if "BinaryField" not in kinds:
            return packed_columns.fetch(cursor, sql, values, pa.schema(row))
        cursor.execute(sql, values)
        return pa.RecordBatch.from_struct_array(pa.array(cursor.fetchall(), pa.struct(row)))


def _prefer_binary(cursor: Any) -> None:
    """Otherwise PostgreSQL sends bytes as hex digits."""
    if getattr(connection.features, "uses_server_side_binding", False):
        from psycopg.pq import Format  # An installation on SQLite never loads it.

        cursor.cursor.format = Format.BINARY


def pages(rows: QuerySet[Any], *fields: str) -> Iterator[Batch]:
    """`pk` and the fields, in order of the keys, with no cursor left open between pages."""
    last = 0
    while len(page := read(rows.filter(pk__gt=last).order_by("pk")[:ROWS_A_PAGE], "pk", *fields)):
        page = page.sort_by("pk")
        yield page
        if len(page) < ROWS_A_PAGE:
            return
        last = page["pk"][-1].as_py()


def answers_by_ballot(
    ballots: QuerySet[Ballot], of_ballot: list[str], fixtures: list[int], of_answer: list[str]
) -> Iterator[tuple[Batch, Batch]]:
    """Pages of ballots, each with `answers_on` it, if there are any."""
    for page in ballot_pages(ballots, *of_ballot):
        if len(answers := answers_on(page, fixtures, *of_answer)):
            yield page, answers


def ballot_pages(ballots: QuerySet[Ballot], *fields: str) -> Iterator[Batch]:
    """As `pages`, of a size whose answers can be held at once."""
    return in_parts(pages(ballots, *fields), BALLOTS_AT_ONCE)


def answers_on(page: Batch, fixtures: list[int], *fields: str) -> Batch:
    """These ballots' answers to these fixtures, in any order.

    An answer's `ballot` is a position in the page, and its `fixture` is one in `fixtures`.
    A ballot's answers lie together on disk, so this is far quicker than a fixture at a time.
    """
    answers = read(_of_ballots(page["pk"].to_numpy().tolist()), "ballot", "fixture", *fields)
    ballot = pc.index_in(answers["ballot"], page["pk"])
    fixture = pc.index_in(answers["fixture"], pa.array(fixtures, pa.int64()))
    answers = answers.set_column(0, "ballot", ballot).set_column(1, "fixture", fixture)
    return answers.filter(fixture.is_valid()) if fixture.null_count else answers


def _of_ballots(ballots: list[int]) -> QuerySet[Answer]:
    """The keys are in order. They go as one value, so that one prepared statement serves."""
    listed = orjson.dumps(ballots).decode()
    if connection.vendor != "postgresql":
        return Answer.objects.filter(ballot__in=RawSQL("SELECT value FROM json_each(%s)", [listed]))
    among = RawSQL("ballot_id = ANY(%s::bigint[])", [f"{{{listed[1:-1]}}}"], BooleanField())
    # The bounds keep it on the index before it has statistics. SQLite might scan the range.
    return Answer.objects.filter(among, ballot__gte=ballots[0], ballot__lte=ballots[-1])


def in_parts(batches: Iterable[Batch], size: int) -> Iterator[Batch]:
    for batch in batches:
        for start in range(0, len(batch), size):
            yield batch.slice(start, size)


def release_memory() -> None:
    """Arrow and the C library each keep what they have freed, where large arrays cannot use it."""
    pa.system_memory_pool().release_unused()
    pa.default_memory_pool().release_unused()


def mapped(values: Any, spell: Callable[[Any], str | None]) -> Any:
    """Each value as text, at one call for each distinct value. A missing one stays missing."""
    coded = values.dictionary_encode()
    texts = pa.array(map(spell, coded.dictionary.to_pylist()), pa.string())
    return pa.DictionaryArray.from_arrays(coded.indices, texts)


def stamps(moments: Any) -> Any:
    """Times as exports and seals spell them: 2017-09-10T17:00:00.000000Z."""
    texts = moments.view(pa.timestamp("us")).cast(pa.string())
    return pc.binary_join_element_wise(pc.replace_substring(texts, " ", "T"), "Z", "")
