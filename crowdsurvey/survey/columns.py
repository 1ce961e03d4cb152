"""Reading many rows as Arrow columns, at the database driver's own speed.

Arrow is slow to load, so the web server imports this only when it needs it.
"""

from collections.abc import Callable, Iterator
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

from crowdsurvey.survey.models import Answer, Ballot

Batch = Any
"""A `pyarrow.RecordBatch`."""

ROWS_AT_ONCE = 5000
BALLOTS_AT_ONCE = 1000
_TYPES = {
    "BooleanField": pa.bool_(),
    "CharField": pa.string(),
    "DateTimeField": pa.timestamp("us", "UTC"),
    "FloatField": pa.float64(),
    "JSONField": pa.string(),
    "TextField": pa.string(),
}
"""Any other field is a whole number."""


def read(rows: QuerySet[Any], *fields: str) -> Batch:
    """As `values_list`, with a column named after each field. JSON stays text."""
    compiler = rows.values_list(*fields).query.get_compiler(connection=connection)
    try:
        statement = compiler.as_sql()
    except EmptyResultSet:
        found = []
    else:
        with connection.cursor() as cursor:
            cursor.execute(*statement)
            found = cursor.fetchall()
    kinds = [column.output_field.get_internal_type() for column, *_ in compiler.select]
    row = [(name, _TYPES.get(kind, pa.int64())) for name, kind in zip(fields, kinds, strict=True)]
    return pa.RecordBatch.from_struct_array(pa.array(found, pa.struct(row)))


def pages(rows: QuerySet[Any], *fields: str, size: int = 0) -> Iterator[Batch]:
    """`pk` and the fields, in order of the keys, with no cursor left open between pages."""
    last, size = 0, size or ROWS_AT_ONCE
    while len(page := read(rows.filter(pk__gt=last).order_by("pk")[:size], "pk", *fields)):
        yield page
        last = page["pk"][-1].as_py()


def answers_by_ballot(
    ballots: QuerySet[Ballot], of_ballot: list[str], fixtures: list[int], of_answer: list[str]
) -> Iterator[tuple[Batch, Batch]]:
    """Pages of ballots, each with their answers to these fixtures.

    An answer's `ballot` is a position in its page, and its `fixture` is one in `fixtures`.
    A ballot's answers lie together on disk, so this is far quicker than a fixture at a time.
    """
    for page in pages(ballots, *of_ballot, size=BALLOTS_AT_ONCE):
        keys = page["pk"].to_pylist()
        theirs = Answer.objects.filter(ballot__in=RawSQL(",".join(map(str, keys)), []))
        if connection.vendor == "postgresql":
            # This keeps it on the index before it has statistics. SQLite might scan the range.
            theirs = theirs.filter(ballot__gte=keys[0], ballot__lte=keys[-1])
        answers = read(theirs, "ballot", "fixture", *of_answer)
        ballot = pc.index_in(answers["ballot"], page["pk"])
        fixture = pc.index_in(answers["fixture"], pa.array(fixtures, pa.int64()))
        answers = answers.set_column(0, "ballot", ballot).set_column(1, "fixture", fixture)
        if fixture.null_count:
            answers = answers.filter(fixture.is_valid())
        if len(answers):
            yield page, answers


def mapped(values: Any, spell: Callable[[Any], str | None]) -> Any:
    """Each value as text, at one call for each distinct value. A missing one stays missing."""
    coded = values.dictionary_encode()
    texts = pa.array(map(spell, coded.dictionary.to_pylist()), pa.string())
    return pa.DictionaryArray.from_arrays(coded.indices, texts)


def stamps(moments: Any) -> Any:
    """Times as exports and seals spell them: 2017-09-10T17:00:00.000000Z."""
    texts = moments.view(pa.timestamp("us")).cast(pa.string())
    return pc.binary_join_element_wise(pc.replace_substring(texts, " ", "T"), "Z", "")
