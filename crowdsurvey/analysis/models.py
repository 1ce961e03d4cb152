from django.db import models
from django.utils import timezone

from crowdsurvey.seasons.models import Season


class Report(models.Model):
    """A season report that was asked for on the page. The worker writes it."""

    class State(models.TextChoices):
        WAITING = "waiting"
        READY = "ready"
        FAILED = "failed"

    season = models.ForeignKey(Season, models.CASCADE, related_name="reports", db_index=False)
    query = models.TextField(help_text="Its crowd and weeks, as in a page's address.")
    at = models.DateTimeField(default=timezone.now)
    state = models.CharField(max_length=7, choices=State, default=State.WAITING)
    attempts = models.PositiveSmallIntegerField(default=0)
    revision = models.BigIntegerField(default=0, help_text="The season's, when it was written.")
    html = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["season", "query"], name="one_report_a_selection")
        ]

    def __str__(self) -> str:
        return f"Report of {self.season}: {self.query}"
