"""Cursor pagination whose cost does not grow with the table.

DRF's own orders by one column. Answers are found by fixture, so with `ORDER BY id` the database
must either sort all of a season's or scan other seasons'. Here a long list is read group by group
(answers by fixture, ballots by week), which is the order of the index that finds it.
"""

from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers

from crowdsurvey.api.fields import Input

LARGEST_PAGE = 5000


class PageQuery(Input):
    page_size = serializers.IntegerField(min_value=1, max_value=LARGEST_PAGE, default=500)
    cursor = serializers.RegexField(
        r"^[0-9]{1,18}-[0-9]{1,18}$",
        required=False,
        help_text="Comes in the `next` link of the page before.",
        error_messages={"invalid": "Not a cursor. Follow the `next` link as it is."},
    )


@dataclass(frozen=True)
class Groups:
    column: str
    ids: list[int]


def page(
    rows: QuerySet[Any, Any], groups: Groups | None, size: int, cursor: str | None
) -> tuple[list[Any], str | None]:
    """A page of models or of `values()`, and the cursor of the next if there is one."""
    group, last = map(int, (cursor or "0-0").split("-"))
    found: list[Any] = []
    if groups is None:
        found += rows.filter(id__gt=last).order_by("id")[: size + 1]
    else:
        # Two queries, because joined by OR neither would keep to the index.
        if group in groups.ids:
            rest = rows.filter(**{groups.column: group}, id__gt=last)
            found += rest.order_by("id")[: size + 1]
        later = rows.filter(**{f"{groups.column}__in": [pk for pk in groups.ids if pk > group]})
        found += later.order_by(groups.column, "id")[: size + 1 - len(found)]
    if len(found) <= size:
        return found, None
    end = found[size - 1]
    values = end if isinstance(end, dict) else vars(end)
    return found[:size], f"{values[groups.column] if groups else 0}-{values['id']}"
