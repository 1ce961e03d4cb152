from django.db import models

from crowdsurvey.seasons.models import Season


class Pulse(models.Model):
    """When something last happened in the worker: the sweep's round, or a task's failure."""

    SWEEP = "sweep"

    name = models.CharField(max_length=200, primary_key=True)
    at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name


class Alert(models.Model):
    """That a season's admins have been mailed about a problem."""

    season = models.ForeignKey(Season, models.CASCADE, related_name="alerts")
    key = models.CharField(max_length=100)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["season", "key"], name="alert_once")]

    def __str__(self) -> str:
        return self.key
