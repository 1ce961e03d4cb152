from typing import Any

from django.core.exceptions import ValidationError
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from crowdsurvey.api.errors import Conflict
from crowdsurvey.api.fields import Input, Instant
from crowdsurvey.api.pagination import PageQuery
from crowdsurvey.api.views.base import SeasonView, check_form, find, lists, with_changes
from crowdsurvey.seasons import editing
from crowdsurvey.seasons.forms.seasons import WeekForm
from crowdsurvey.seasons.models import Fixture, Week


class WeekSerializer(serializers.ModelSerializer):
    state = serializers.CharField(help_text="upcoming, open or closed; empty without games.")
    completion = serializers.SerializerMethodField(help_text="Null for researchers.")

    class Meta:
        model = Week
        fields = read_only_fields = [
            *("id", "name", "position", "state", "opens_at", "closes_at"),
            *("chosen_opening", "chosen_closing", "completion"),
        ]

    def get_completion(self, week: Week) -> str | None:
        return week.completion if self.context["is_admin"] else None


class WeekInput(Input):
    name = serializers.CharField(max_length=50, help_text="A number, or a name such as Final.")
    chosen_opening = Instant(required=False, allow_null=True)
    chosen_closing = Instant(required=False, allow_null=True)
    completion = serializers.CharField(
        max_length=500, required=False, allow_blank=True, help_text="On a recruitment site."
    )


def delete(view: SeasonView, thing: Week | Fixture) -> Response:
    try:
        editing.delete(view.season, thing, view.user.email)
    except ValidationError as error:
        raise Conflict(error.message, "has_answers") from None
    return Response(status=204)


def _save(view: SeasonView, week: Week, changes: dict[str, Any], status: int) -> Response:
    form = WeekForm(with_changes(WeekForm(instance=week), changes), instance=week)
    check_form(form, changes)
    editing.save_form(view.season, form, view.user.email)
    week.refresh_from_db()
    return view.reply(WeekSerializer, week, status)


class Weeks(SeasonView):
    query_class = PageQuery

    @lists(WeekSerializer, "weeks")
    def get(self, request: Request, slug: str) -> Response:
        """Weeks and their deadlines."""
        return self.page(WeekSerializer, self.season.weeks.all())

    @extend_schema(operation_id="add_week", request=WeekInput, responses={201: WeekSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Add a week. For admins."""
        return _save(self, Week(season=self.season), self.body(WeekInput), 201)


class OneWeek(SeasonView):
    @extend_schema(operation_id="get_week", responses=WeekSerializer)
    def get(self, request: Request, slug: str, pk: int) -> Response:
        """One week."""
        return self.reply(WeekSerializer, find(self.season.weeks.all(), pk))

    @extend_schema(operation_id="edit_week", request=WeekInput, responses=WeekSerializer)
    def patch(self, request: Request, slug: str, pk: int) -> Response:
        """Rename a week or change its times. For admins."""
        return _save(self, find(self.season.weeks.all(), pk), self.body(WeekInput), 200)

    @extend_schema(operation_id="delete_week", responses={204: None})
    def delete(self, request: Request, slug: str, pk: int) -> Response:
        """Delete a week that has no ballots, with its games. For admins."""
        return delete(self, find(self.season.weeks.all(), pk))
