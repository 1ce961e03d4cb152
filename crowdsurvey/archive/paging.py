from collections.abc import Iterator
from typing import Any

from django.db.models import F, QuerySet

Rows = Iterator[dict[str, Any]]


def paged(rows: QuerySet[Any, Any], *fields: str, **renamed: F) -> Rows:
    """Rows in order of their keys, with no cursor left open between pages."""
    last = 0
    while page := list(
        rows.filter(pk__gt=last).order_by("pk").values("pk", *fields, **renamed)[:5000]
    ):
        yield from page
        last = page[-1]["pk"]
