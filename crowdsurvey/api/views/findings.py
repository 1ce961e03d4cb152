"""The leaderboard, calibration and the plan."""

from drf_spectacular.utils import extend_schema
from rest_framework import exceptions, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from aggregation import CURVES
from crowdsurvey.analysis.calibration import calibrations
from crowdsurvey.api import throttling
from crowdsurvey.api.fields import Input, WeekName
from crowdsurvey.api.views.base import SeasonView
from crowdsurvey.forecasts.leaderboard import as_rows, leaderboard
from crowdsurvey.forecasts.plans import registration


class LeaderboardQuery(Input):
    week = WeekName(required=False)
    result = serializers.ChoiceField(
        ["regulation", "final"],
        default="regulation",
        help_text="With `final`, the winner after extra time or penalties decides a level score.",
    )
    common = serializers.CharField(
        required=False,
        max_length=2000,
        help_text="Methods, with commas between: count only the games that all of them forecast.",
    )


class StandingSerializer(serializers.Serializer):
    rank = serializers.IntegerField(allow_null=True, help_text="Null if it missed many games.")
    method = serializers.CharField()
    crowd = serializers.CharField(allow_null=True)
    games = serializers.IntegerField()
    correct = serializers.FloatField()
    ties = serializers.IntegerField()
    accuracy = serializers.FloatField()
    brier = serializers.FloatField()
    rmse = serializers.FloatField()
    log_score = serializers.FloatField()
    accuracy_low = serializers.FloatField(help_text="The ends of the 95% interval.")
    accuracy_high = serializers.FloatField()
    coverage = serializers.FloatField()
    exploratory = serializers.BooleanField(help_text="False only for the pre-registered result.")


class LeaderboardSerializer(serializers.Serializer):
    games = serializers.IntegerField(help_text="How many were scored.")
    up_to_date = serializers.BooleanField(
        help_text="False while the worker has yet to remake the forecasts after a change."
    )
    results = StandingSerializer(many=True)


class Leaderboard(SeasonView):
    query_class = LeaderboardQuery

    @extend_schema(operation_id="get_leaderboard", responses=LeaderboardSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """Methods, benchmarks and experts, best first."""
        season, named = self.season, self.query.get("common", "").split(",")
        board = leaderboard(
            season,
            self.query.get("week"),
            tie_breaks=self.query["result"] == "final",
            common=sorted({method.strip() for method in named} - {""}),
        )
        current = season.forecast_revision == season.revision
        found = {"games": board.games, "up_to_date": current, "results": as_rows(board)}
        return self.reply(LeaderboardSerializer, found)


class FitSerializer(serializers.Serializer):
    method = serializers.CharField()
    crowd = serializers.CharField(allow_null=True)
    games = serializers.IntegerField()
    curve = serializers.CharField(help_text="The likeliest.")
    models = serializers.ListField(
        child=serializers.FloatField(), help_text=f"Each curve's probability: {', '.join(CURVES)}."
    )
    alpha = serializers.FloatField(allow_null=True)
    beta = serializers.FloatField(allow_null=True)
    delta = serializers.FloatField(allow_null=True)
    mu = serializers.FloatField(allow_null=True)
    sigma = serializers.FloatField(allow_null=True)


class CalibrationSerializer(serializers.Serializer):
    results = FitSerializer(many=True)


class Calibration(SeasonView):
    @extend_schema(operation_id="get_calibration", responses=CalibrationSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """How each method's accuracy follows its confidence."""
        self.throttle(throttling.HEAVY)
        return self.reply(CalibrationSerializer, {"results": calibrations(self.season)})


class PlanSerializer(serializers.Serializer):
    method = serializers.CharField(source="plan.method")
    crowd = serializers.CharField(source="plan.crowd.slug")
    rival = serializers.CharField(source="plan.rival")
    notes = serializers.CharField(source="plan.notes")
    frozen_at = serializers.DateTimeField(source="plan.frozen_at")
    departures = serializers.ListField(
        child=serializers.CharField(), help_text="Any makes the planned result exploratory."
    )


class SeasonPlan(SeasonView):
    @extend_schema(operation_id="get_plan", responses=PlanSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """The pre-registered analysis."""
        if registered := registration(self.season):
            return self.reply(PlanSerializer, registered)
        raise exceptions.NotFound("The season has no frozen plan.", "no_plan")
