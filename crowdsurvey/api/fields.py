"""Strict input, and the fields that several subjects share."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django.utils import timezone
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from crowdsurvey.seasons.models import Outcome, Week

OUTCOMES = [outcome.name.lower() for outcome in sorted(Outcome)]
"""The API's word for each `Outcome`, by its number."""


class Input(serializers.Serializer):
    """Refuses a name that it does not know, so that a misspelt one is never silently ignored."""

    def to_internal_value(self, data: Any) -> Any:
        if unknown := [name for name in data if name not in self.fields]:
            message = f"Unknown here. Known: {', '.join(self.fields) or 'none'}."
            # A lone surrogate is valid JSON, but cannot be sent back.
            names = [name.encode(errors="replace").decode() for name in unknown[:10]]
            raise serializers.ValidationError(dict.fromkeys(names, message))
        return super().to_internal_value(data)


class Row(serializers.Serializer):
    """For long lists: each field's `source` is a column of `values()`, and is sent as it comes."""

    @property
    def columns(self) -> dict[str, str]:
        """Not those with the source "*", which a subclass works out in `of`."""
        return {
            name: str(field.source) for name, field in self.fields.items() if field.source != "*"
        }

    def of(self, rows: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
        columns = self.columns.items()
        return [{name: row[source] for name, source in columns} for row in rows]


class Id(serializers.IntegerField):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(min_value=1, max_value=2**63 - 1, **kwargs)


class Instant(serializers.DateTimeField):
    def enforce_timezone(self, value: datetime) -> datetime:
        if timezone.is_naive(value):
            raise serializers.ValidationError("Give the time's offset, such as Z or -05:00.")
        if not 1800 <= value.year <= 2200:
            raise serializers.ValidationError("Give a year from 1800 to 2200.")
        return super().enforce_timezone(value)


@extend_schema_field({"type": "string", "minLength": 1, "maxLength": 50})
class WeekName(serializers.CharField):
    """Takes a week's number or name, and gives the week."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**{"help_text": "The week's number or name.", **kwargs})

    def run_validation(self, data: Any = serializers.empty) -> Any:
        name, weeks = super().run_validation(data), self.context["season"].weeks
        if week := weeks.filter(name__iexact=Week.tidy_name(name)[:51]).first():
            return week
        known = ", ".join(weeks.values_list("name", flat=True)) or "none yet"
        raise serializers.ValidationError(f"There is no such week. The weeks are: {known}.")
