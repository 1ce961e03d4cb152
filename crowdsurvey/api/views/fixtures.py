"""Fixtures and their results."""

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from crowdsurvey.api.fields import Input, Instant, WeekName
from crowdsurvey.api.pagination import PageQuery
from crowdsurvey.api.views.base import SeasonView, check_form, find, lists, with_changes
from crowdsurvey.api.views.weeks import delete
from crowdsurvey.seasons import editing
from crowdsurvey.seasons.fixtures import HIGHEST_SCORE, check_fixture
from crowdsurvey.seasons.forms.fixtures import EditFixtureForm, NewFixtureForm, meeting
from crowdsurvey.seasons.models import Fixture, Season
from crowdsurvey.seasons.teams import TeamIndex


class FixtureSerializer(serializers.ModelSerializer):
    week = serializers.CharField(source="week.name")
    home = serializers.CharField()
    away = serializers.CharField()
    winner = serializers.CharField(allow_null=True, help_text="Who went through a level game.")

    class Meta:
        model = Fixture
        fields = read_only_fields = [
            *("id", "code", "week", "kickoff", "home", "away", "neutral", "closes_at", "closed"),
            *("status", "home_score", "away_score", "winner", "result_by_admin"),
            *("home_rank", "away_rank", "home_odds", "draw_odds", "away_odds"),
        ]


class FixtureQuery(PageQuery):
    week = WeekName(required=False)
    status = serializers.ChoiceField(Fixture.Status.choices, required=False)
    closed = serializers.BooleanField(required=False)


class FixtureDetails(Input):
    kickoff = Instant()
    closes_week = serializers.BooleanField(
        required=False, help_text="Confirms a kick-off in the past, which closes open games."
    )
    neutral = serializers.BooleanField(required=False)
    home_odds = serializers.FloatField(required=False, allow_null=True, help_text="Decimal.")
    draw_odds = serializers.FloatField(required=False, allow_null=True)
    away_odds = serializers.FloatField(required=False, allow_null=True)


class NewFixture(FixtureDetails):
    week = WeekName()
    home = serializers.CharField(max_length=100, source="home_name", help_text="Name or alias.")
    away = serializers.CharField(max_length=100, source="away_name")


class FixtureChange(FixtureDetails):
    move_to = WeekName(
        required=False,
        help_text="Another week's name. The game stays here as postponed, and is asked afresh.",
    )


class Result(Input):
    status = serializers.ChoiceField(Fixture.Status.choices, default=Fixture.Status.FINAL.value)
    home_score = serializers.IntegerField(
        min_value=0, max_value=HIGHEST_SCORE, default=None, allow_null=True
    )
    away_score = serializers.IntegerField(
        min_value=0, max_value=HIGHEST_SCORE, default=None, allow_null=True
    )
    winner = serializers.CharField(
        max_length=100, default=None, allow_null=True, help_text="Who went through a level game."
    )


def _fixtures(season: Season) -> QuerySet[Fixture]:
    return season.fixtures.select_related("week", "home", "away", "winner")


class Fixtures(SeasonView):
    query_class = FixtureQuery

    @lists(FixtureSerializer, "fixtures")
    def get(self, request: Request, slug: str) -> Response:
        """Games and results."""
        chosen = _fixtures(self.season).filter(**self.filters("week", "status", "closed"))
        return self.page(FixtureSerializer, chosen)

    @extend_schema(
        operation_id="add_fixture", request=NewFixture, responses={201: FixtureSerializer}
    )
    def post(self, request: Request, slug: str) -> Response:
        """Add a game. For admins."""
        given = self.body(NewFixture)
        form = NewFixtureForm(given.pop("week"), given)
        check_form(form, given, home_name="home", away_name="away")
        editing.add_fixture(self.season, form, self.user.email)
        return self.reply(FixtureSerializer, find(_fixtures(self.season), form.instance.pk), 201)


class OneFixture(SeasonView):
    @extend_schema(operation_id="get_fixture", responses=FixtureSerializer)
    def get(self, request: Request, slug: str, pk: int) -> Response:
        """One game."""
        return self.reply(FixtureSerializer, find(_fixtures(self.season), pk))

    @extend_schema(operation_id="edit_fixture", request=FixtureChange, responses=FixtureSerializer)
    def patch(self, request: Request, slug: str, pk: int) -> Response:
        """Change a game's details, or move it. For admins.

        After a move the reply is the new fixture, in its new week.
        """
        fixture, changes = find(_fixtures(self.season), pk), self.body(FixtureChange)
        form = EditFixtureForm(fixture, with_changes(EditFixtureForm(fixture, None), changes))
        check_form(form, changes)
        editing.edit_fixture(self.season, form, self.user.email)
        moved = "move_to" in changes and meeting(changes["move_to"], fixture.home, fixture.away)
        return self.get(request, slug, moved.pk if moved else pk)

    @extend_schema(operation_id="delete_fixture", responses={204: None})
    def delete(self, request: Request, slug: str, pk: int) -> Response:
        """Delete a game that has no answers. For admins."""
        return delete(self, find(_fixtures(self.season), pk))


class FixtureResult(SeasonView):
    @extend_schema(operation_id="set_result", request=Result, responses=FixtureSerializer)
    def put(self, request: Request, slug: str, pk: int) -> Response:
        """Enter or correct a result. For admins.

        No feed changes it afterwards. The status `scheduled` clears it, and hands the game back.
        """
        fixture, given = find(_fixtures(self.season), pk), self.body(Result)
        before, name = fixture.result, given["winner"]
        fixture.status = given["status"]
        fixture.home_score, fixture.away_score = given["home_score"], given["away_score"]
        fixture.winner = TeamIndex([fixture.home, fixture.away]).find(name) if name else None
        if name and fixture.winner is None:
            raise serializers.ValidationError({"winner": f"Name {fixture.home} or {fixture.away}."})
        check_fixture(fixture)
        if fixture.result != before:
            editing.save_result(self.season, fixture, before, self.user.email)
        return self.reply(FixtureSerializer, find(_fixtures(self.season), pk))
