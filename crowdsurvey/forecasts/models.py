from django.db import models
from django.db.models import Q
from django.utils import timezone

from crowdsurvey.seasons.models import Fixture, Season
from crowdsurvey.survey.models import Crowd

EXPERT_PREFIX = "expert:"
PROBABILITY_FIELDS = ["p_home", "p_draw", "p_away"]
"""In the order of `Outcome`."""


class Forecaster(models.Model):
    """One line of a leaderboard: a method on a crowd, a benchmark, an expert or a source."""

    class Kind(models.TextChoices):
        COMPUTED = "computed"
        EXPERT = "expert"
        IMPORTED = "imported"

    season = models.ForeignKey(Season, models.CASCADE, related_name="forecasters")
    kind = models.CharField(max_length=8, choices=Kind)
    method = models.CharField(max_length=120)
    crowd = models.ForeignKey(Crowd, models.CASCADE, null=True, blank=True, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["crowd", "method"], name="one_forecaster_a_crowd"),
            models.UniqueConstraint(
                fields=["season", "method"], condition=Q(crowd=None), name="one_forecaster_a_method"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.method} ({self.crowd})" if self.crowd else self.method


class Forecast(models.Model):
    """The pick is the likeliest outcome, or a tie; the confidence is its probability."""

    forecaster = models.ForeignKey(
        Forecaster, models.CASCADE, related_name="forecasts", db_index=False
    )
    fixture = models.ForeignKey(Fixture, models.CASCADE, related_name="forecasts")
    p_home = models.FloatField()
    p_draw = models.FloatField(default=0)
    p_away = models.FloatField()
    size = models.PositiveIntegerField(default=1, help_text="How many voices it was made from.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["forecaster", "fixture"], name="one_forecast_a_fixture")
        ]

    def __str__(self) -> str:
        return f"{self.forecaster}: {self.fixture}"


class Breakdown(models.Model):
    """How a crowd answered a closed fixture, kept so that no page has to read the answers."""

    fixture = models.ForeignKey(Fixture, models.CASCADE, related_name="breakdowns")
    crowd = models.ForeignKey(Crowd, models.CASCADE, related_name="+")
    sides = models.JSONField(help_text="A `breakdowns.Side` for each of the season's outcomes.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["fixture", "crowd"], name="one_breakdown_a_crowd")
        ]

    def __str__(self) -> str:
        return f"{self.crowd}: {self.fixture}"


class Plan(models.Model):
    """A season's primary analysis. It exists only once frozen, and never changes."""

    season = models.OneToOneField(Season, models.CASCADE, related_name="plan")
    method = models.CharField("primary method", max_length=120)
    crowd = models.ForeignKey(Crowd, models.RESTRICT, related_name="+")
    rival = models.CharField("compared with", max_length=120)
    notes = models.TextField(blank=True, max_length=10_000)
    frozen_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.method} against {self.rival}, on the crowd {self.crowd.slug}"


class PackedPicks(models.Model):
    """The picks that count in a closed fixture. Made again whenever its week is aggregated."""

    fixture = models.OneToOneField(Fixture, models.CASCADE, related_name="+")
    data = models.BinaryField(
        help_text="Each participant id and pick as one number; the gaps between them, deflated."
    )

    def __str__(self) -> str:
        return f"the picks in {self.fixture}"
