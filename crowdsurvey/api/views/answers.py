"""Answers, and what is computed from them. All of it is of closed fixtures only."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

import aggregation
from crowdsurvey.api.errors import Conflict
from crowdsurvey.api.fields import OUTCOMES, Id, Row, WeekName
from crowdsurvey.api.pagination import Groups, PageQuery
from crowdsurvey.api.views.ballots import CrowdQuery, chosen_ballots
from crowdsurvey.api.views.base import SeasonView, find, lists
from crowdsurvey.forecasts.inputs import probability_fields
from crowdsurvey.forecasts.models import Forecast
from crowdsurvey.survey.models import Answer


def closed_fixtures(view: SeasonView) -> Groups:
    """Whatever else a query asks, its rows come from these, so it cannot reach an open game."""
    fixtures = view.season.fixtures.filter(closed=True, **view.filters("week", "pk"))
    return Groups("fixture_id", list(fixtures.order_by().values_list("pk", flat=True)))


class AnswerSerializer(Row):
    id = serializers.IntegerField()
    week = serializers.CharField(source="ballot__week__name")
    fixture = serializers.IntegerField(source="fixture_id")
    ballot = serializers.IntegerField(source="ballot_id")
    participant = serializers.CharField(source="ballot__participant__pseudonym")
    knowledge = serializers.IntegerField(source="ballot__knowledge", allow_null=True)
    exclusion = serializers.CharField(source="ballot__exclusion", help_text="Empty if it counts.")
    pick = serializers.ChoiceField(OUTCOMES)
    confidence = serializers.IntegerField(allow_null=True, help_text="From 1 to 5.")
    agreement = serializers.FloatField(allow_null=True, help_text="A percentage; two outcomes.")
    expect_home = serializers.FloatField(allow_null=True, help_text="A percentage; three outcomes.")
    expect_draw = serializers.FloatField(allow_null=True)
    expect_away = serializers.FloatField(allow_null=True)
    answered_at = serializers.DateTimeField(allow_null=True)
    seconds = serializers.FloatField(allow_null=True)

    def of(self, rows: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
        answers = super().of(rows)
        for answer in answers:
            answer["pick"] = OUTCOMES[answer["pick"]]
        return answers


class AnswerQuery(CrowdQuery):
    fixture = Id(source="pk", required=False)


class Answers(SeasonView):
    query_class = AnswerQuery

    @lists(AnswerSerializer, "answers")
    def get(self, request: Request, slug: str) -> Response:
        """Answers to closed fixtures, fixture by fixture."""
        rows = Answer.objects.filter(chosen_ballots(self, "ballot__"), ballot__staged_by=None)
        return self.page(AnswerSerializer, rows, closed_fixtures(self))


class ForecastSerializer(Row):
    id = serializers.IntegerField()
    week = serializers.CharField(source="fixture__week__name")
    fixture = serializers.IntegerField(source="fixture_id")
    method = serializers.CharField(source="forecaster__method")
    crowd = serializers.CharField(source="forecaster__crowd__slug", allow_null=True)
    p_home = serializers.FloatField()
    p_draw = serializers.FloatField()
    p_away = serializers.FloatField()
    size = serializers.IntegerField(help_text="How many voices it was made from.")
    pick = serializers.ChoiceField(
        OUTCOMES, source="*", allow_null=True, help_text="Null is a tie."
    )

    def of(self, rows: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
        forecasts, season = super().of(rows), self.context["season"]
        if forecasts:
            names, words = probability_fields(season), [OUTCOMES[each] for each in season.outcomes]
            picks = aggregation.choose(np.array([[row[n] for n in names] for row in forecasts]))
            for forecast, pick in zip(forecasts, picks.tolist(), strict=True):
                forecast["pick"] = None if pick == aggregation.TIE else words[pick]
        return forecasts


class ForecastQuery(PageQuery):
    week = WeekName(required=False)
    fixture = Id(source="pk", required=False)
    method = serializers.CharField(source="forecaster__method", required=False, max_length=120)
    crowd = serializers.CharField(source="forecaster__crowd__slug", required=False, max_length=50)


class Forecasts(SeasonView):
    query_class = ForecastQuery

    @lists(ForecastSerializer, "forecasts")
    def get(self, request: Request, slug: str) -> Response:
        """What each method, expert and source said of each closed fixture."""
        named = self.filters("forecaster__method", "forecaster__crowd__slug")
        return self.page(
            ForecastSerializer, Forecast.objects.filter(**named), closed_fixtures(self)
        )


class SideSerializer(serializers.Serializer):
    crowd = serializers.CharField()
    outcome = serializers.ChoiceField(OUTCOMES)
    picks = serializers.IntegerField()
    observed = serializers.FloatField(allow_null=True, help_text="The share who picked it, 0 to 1.")
    expected = serializers.FloatField(allow_null=True, help_text="The share expected to, 0 to 1.")
    tally = serializers.IntegerField(help_text="The sum of their confidence.")
    agreement = serializers.ListField(
        child=serializers.IntegerField(), help_text="People by agreement: 0–9, … 90–100."
    )
    confidence = serializers.ListField(
        child=serializers.IntegerField(), help_text="People by confidence: 1 to 5."
    )


class BreakdownSerializer(serializers.Serializer):
    results = SideSerializer(many=True)


class GameBreakdown(SeasonView):
    @extend_schema(operation_id="get_breakdown", responses=BreakdownSerializer)
    def get(self, request: Request, slug: str, pk: int) -> Response:
        """How each crowd split over a closed game: a row for each crowd and outcome."""
        fixture = find(self.season.fixtures, pk)
        if not fixture.closed:
            raise Conflict("Nobody sees a game's answers until it has closed.", "not_closed")
        sides = [
            {"crowd": breakdown.crowd.slug, "outcome": OUTCOMES[outcome], **side}
            for breakdown in fixture.breakdowns.select_related("crowd").order_by("crowd")
            for outcome, side in zip(self.season.outcomes, breakdown.sides, strict=True)
        ]
        return self.reply(BreakdownSerializer, {"results": sides})
