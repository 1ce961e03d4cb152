import json
from datetime import datetime
from typing import Any

from django.db import models
from django.utils.functional import cached_property

from crowdsurvey.seasons.models import Season


class Seal(models.Model):
    """One link of a season's chain. It is never changed, and its `body` says all that it says."""

    class Kind(models.TextChoices):
        PLAN = "plan"
        GAME = "game"
        ANSWERS = "answers"
        FORECASTS = "forecasts"
        RESULT = "result"
        EXCLUSIONS = "exclusions"

    season = models.ForeignKey(Season, models.CASCADE, related_name="seals")
    body = models.TextField()
    hash = models.CharField(max_length=64)
    # Copies of parts of the body, to look seals up by.
    number = models.PositiveIntegerField()
    kind = models.CharField(max_length=10, choices=Kind)
    subject = models.CharField(max_length=16, help_text="A fixture's code, or empty.")
    cause = models.CharField(max_length=20, blank=True, help_text="Why it is a revision, if it is.")
    # The hashes of answers, end to end. The body holds a digest of each run.
    added = models.BinaryField(default=b"")
    removed = models.BinaryField(default=b"")

    class Meta:
        ordering = ["number"]
        indexes = [models.Index(fields=["season", "kind", "subject"], name="seals_of_a_subject")]
        constraints = [models.UniqueConstraint(fields=["season", "number"], name="one_chain")]

    def __str__(self) -> str:
        return f"Seal {self.number}"

    @cached_property
    def content(self) -> dict[str, Any]:
        return dict(json.loads(self.body))

    @property
    def at(self) -> datetime:
        return datetime.fromisoformat(self.content["at"])


class Bookmark(models.Model):
    """How far sealing has got, so that the sweep can tell when there is more to do."""

    season = models.OneToOneField(Season, models.CASCADE, related_name="bookmark")
    revision = models.BigIntegerField()
    at = models.DateTimeField()
    weeks = models.JSONField(help_text="Each week's `aggregated_revision`, by its id.")

    def __str__(self) -> str:
        return f"Sealed until {self.at}"


class Erasure(models.Model):
    """The hashes of an erased participant's answers, which tell an erasure from an alteration."""

    season = models.ForeignKey(Season, models.CASCADE, related_name="erasures")
    hashes = models.BinaryField()

    def __str__(self) -> str:
        return f"Erasure {self.pk}"
