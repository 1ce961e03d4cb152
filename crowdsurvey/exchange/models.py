from django.db import models
from django.urls import reverse
from django.utils import timezone

from crowdsurvey.seasons.models import Season


class Upload(models.Model):
    """A file on its way from a browser into a season."""

    class State(models.TextChoices):
        RECEIVING = "receiving", "Arriving"
        CHECKING = "checking", "Being checked"
        ASKING = "asking", "Needs an answer"
        READY = "ready", "Not yet confirmed"
        IMPORTING = "importing", "Being imported"
        DONE = "done", "Imported"
        UNCHANGED = "unchanged", "Nothing new"
        REFUSED = "refused", "Not imported"
        DROPPED = "dropped", "Discarded"

    WORKING = (State.CHECKING, State.IMPORTING)
    IDLE = (State.RECEIVING, State.ASKING, State.READY)

    season = models.ForeignKey(Season, models.CASCADE, related_name="uploads")
    kind = models.CharField(max_length=20)
    file_name = models.CharField(max_length=255)
    actor = models.CharField(max_length=254)
    at = models.DateTimeField(default=timezone.now)
    small = models.BooleanField(help_text="Quick enough to be read within a request.")
    options = models.JSONField(default=dict)
    state = models.CharField(max_length=9, choices=State, default=State.RECEIVING, db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    progress = models.CharField(max_length=50, blank=True)
    summary = models.JSONField(default=dict)
    refusal = models.TextField(blank=True)
    question = models.CharField(max_length=20, blank=True, help_text="The option asked about.")
    outline = models.JSONField(
        default=dict, help_text="What the columns hold, for making a mapping. Goes with the bytes."
    )

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.file_name

    def get_absolute_url(self) -> str:
        return reverse("upload", args=[self.season.slug, self.pk])


class Part(models.Model):
    """A piece of an upload's bytes. Web and worker hosts share nothing but the database."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="parts")
    content = models.BinaryField()
    second = models.BooleanField(default=False, help_text="Of the file of participants.")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Part of {self.upload}"


class Errand(models.Model):
    """A share of an upload's work, which any worker may do."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="errands")
    content = models.BinaryField()
    taken = models.BooleanField(default=False)
    outcome = models.BinaryField(null=True)

    def __str__(self) -> str:
        return f"An errand for {self.upload}"


class SavedMapping(models.Model):
    """How to read another tool's files of answers, kept for the weeks to come."""

    season = models.ForeignKey(Season, models.CASCADE, related_name="mappings")
    name = models.CharField(max_length=60)
    definition = models.JSONField()

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint("season", "name", name="one_mapping_per_name")]

    def __str__(self) -> str:
        return self.name
