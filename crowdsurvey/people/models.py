from django.db import models

from crowdsurvey.seasons.models import Week


class Reminder(models.Model):
    """That a week's reminders of one kind have been queued. The unique row makes it once only."""

    week = models.ForeignKey(Week, models.CASCADE, related_name="reminders")
    last_call = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["week", "last_call"], name="remind_once")]

    def __str__(self) -> str:
        return f"{self.week}: {'last call' if self.last_call else 'opening'}"
