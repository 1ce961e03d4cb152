"""Seasons, and their short lists."""

from django.db.models import Case, QuerySet, Value, When
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from crowdsurvey.accounts.models import User
from crowdsurvey.api.pagination import PageQuery
from crowdsurvey.api.views.base import SeasonView, StaffView, View, lists
from crowdsurvey.seasons.access import seasons_of, seasons_run_by
from crowdsurvey.seasons.models import Change, Membership, Season, Team
from crowdsurvey.survey.models import Crowd


class TokenSerializer(serializers.Serializer):
    name = serializers.CharField()
    read_only = serializers.BooleanField()  # type: ignore[assignment]
    email = serializers.EmailField(source="user.email", allow_null=True, help_text="For staff.")
    participant = serializers.CharField(allow_null=True, help_text="A participant's pseudonym.")
    season = serializers.CharField(
        source="participant.season.slug", allow_null=True, help_text="A participant's season."
    )


class SeasonSerializer(serializers.ModelSerializer):
    role = serializers.ChoiceField(Membership.Role.values, help_text="Your own.")
    league = serializers.CharField()

    class Meta:
        model = Season
        fields = [
            *("slug", "name", "role", "league", "time_zone", "outcome_count", "closing"),
            *("protocol", "way_in", "weekly_quota", "fresh_people", "simulated", "created_at"),
        ]
        read_only_fields = fields


class TeamSerializer(serializers.ModelSerializer):
    aliases = serializers.ListField(child=serializers.CharField())
    starting_rating = serializers.FloatField(allow_null=True, help_text="Elo.")

    class Meta:
        model = Team
        fields = ["id", "name", "aliases", "starting_rating"]


class CrowdSerializer(serializers.ModelSerializer):
    rule = serializers.CharField()

    class Meta:
        model = Crowd
        fields = ["slug", "name", "rule"]


class ChangeSerializer(serializers.ModelSerializer):
    class Meta:
        model = Change
        fields = read_only_fields = ["id", "at", "actor", "text"]


def _with_roles(user: User) -> QuerySet[Season]:
    admin = When(pk__in=seasons_run_by(user), then=Value(Membership.Role.ADMIN.value))
    return seasons_of(user).annotate(
        role=Case(admin, default=Value(Membership.Role.RESEARCHER.value))
    )


class Me(View):
    @extend_schema(operation_id="get_token", responses=TokenSerializer)
    def get(self, request: Request) -> Response:
        """Whose token this is."""
        return self.reply(TokenSerializer, self.token)


class Seasons(StaffView):
    query_class = PageQuery

    @lists(SeasonSerializer, "seasons")
    def get(self, request: Request) -> Response:
        """The seasons in which you have a role."""
        return self.page(SeasonSerializer, _with_roles(self.user))


class OneSeason(SeasonView):
    @extend_schema(operation_id="get_season", responses=SeasonSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """A season's settings."""
        return self.reply(SeasonSerializer, _with_roles(self.user).get(slug=slug))


class Teams(SeasonView):
    query_class = PageQuery

    @lists(TeamSerializer, "teams")
    def get(self, request: Request, slug: str) -> Response:
        """Teams and their aliases."""
        return self.page(TeamSerializer, self.season.teams.all())


class Crowds(SeasonView):
    query_class = PageQuery

    @lists(CrowdSerializer, "crowds")
    def get(self, request: Request, slug: str) -> Response:
        """The rules that select ballots."""
        return self.page(CrowdSerializer, self.season.crowds.all())


class Log(SeasonView):
    query_class = PageQuery
    researchers_read = False

    @lists(ChangeSerializer, "changes")
    def get(self, request: Request, slug: str) -> Response:
        """Who changed what, oldest first. For admins."""
        return self.page(ChangeSerializer, self.season.changes.all())
