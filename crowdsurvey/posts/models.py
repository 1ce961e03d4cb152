from typing import ClassVar, Self, TypeVar

from django.db import models

from crowdsurvey.seasons.models import Fixture, Outcome, Season, Team, new_revision

M = TypeVar("M", bound=models.Model)


class UnfinishedImport(models.Model):
    """Hides all that an import has written. Deleting it publishes that, however much it is."""

    id = models.BigIntegerField(primary_key=True, default=new_revision)
    season = models.ForeignKey(Season, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"Import {self.pk}"


class Published(models.Manager[M]):
    def get_queryset(self) -> models.QuerySet[M]:
        return super().get_queryset().exclude(written_by__in=UnfinishedImport.objects.values("pk"))


class Imported(models.Model):
    written_by = models.BigIntegerField(default=0, help_text="The id that its import had.")

    objects: ClassVar[models.Manager[Self]] = Published()
    with_staged: ClassVar[models.Manager[Self]] = models.Manager()

    class Meta:
        abstract = True


class Post(Imported):
    """A post that holds a prediction. No other post's text is kept."""

    season = models.ForeignKey(Season, models.CASCADE, related_name="posts", db_index=False)
    key = models.BigIntegerField(help_text="A hash of its source's id, so that it counts once.")
    author = models.CharField(max_length=200, blank=True)
    author_key = models.BigIntegerField(
        null=True, blank=True, help_text="A hash of the author. Without one, it is its own author."
    )
    at = models.DateTimeField(help_text="When it was written or, if later, last edited.")
    text = models.TextField(blank=True)
    followers = models.BigIntegerField(null=True, blank=True)
    friends = models.BigIntegerField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["season", "key"], name="one_post_a_key")]

    def __str__(self) -> str:
        return self.text[:80]


class Prediction(Imported):
    """What a post says of one game, or of the tournament."""

    class Kind(models.TextChoices):
        STRONG = "strong"
        WEAK = "weak"
        SUPPORT = "support"
        THIRD_PERSON = "third_person"
        RETWEET = "retweet"
        QUESTION = "question"
        CONDITION = "condition"

    class Review(models.TextChoices):
        NONE = "", "As extracted"
        CORRECTED = "corrected"
        REJECTED = "rejected"

    post = models.ForeignKey(Post, models.CASCADE, related_name="predictions")
    kind = models.CharField(max_length=12, choices=Kind)
    # Either a fixture and a pick, or a champion.
    fixture = models.ForeignKey(
        Fixture, models.CASCADE, null=True, blank=True, related_name="predictions"
    )
    pick = models.PositiveSmallIntegerField(choices=Outcome, null=True, blank=True)
    champion = models.ForeignKey(
        Team, models.CASCADE, null=True, blank=True, related_name="title_predictions"
    )
    negated = models.BooleanField(default=False, help_text="It says that this will not happen.")
    score = models.CharField(max_length=9, blank=True, help_text="Such as 2-1, the winner first.")
    spans = models.JSONField(default=list, help_text="The matched words, as [start, end] pairs.")
    review = models.CharField(max_length=9, choices=Review, default="", blank=True)

    def __str__(self) -> str:
        return f"{self.kind}: {self.post}"


class Mention(Imported):
    """That a post named one side of a coming game: all that the naive count needs."""

    fixture = models.ForeignKey(Fixture, models.CASCADE, related_name="mentions", db_index=False)
    side = models.PositiveSmallIntegerField(choices=Outcome)
    post_key = models.BigIntegerField()
    at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["fixture", "side", "post_key"], name="one_mention")
        ]

    def __str__(self) -> str:
        return f"A mention of {self.fixture.side(self.side)}"
