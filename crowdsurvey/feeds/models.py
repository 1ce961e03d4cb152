from urllib.parse import urlsplit

from django.db import models
from django.utils import timezone

from crowdsurvey.exchange.models import Upload
from crowdsurvey.seasons.models import Season


class Feed(models.Model):
    season = models.ForeignKey(Season, models.CASCADE, related_name="feeds")
    url = models.URLField(max_length=1000)
    first_reading = models.OneToOneField(
        Upload,
        models.CASCADE,
        help_text="The preview. Confirming it starts the feed, and its options hold from then on.",
    )
    due_at = models.DateTimeField()
    read_at = models.DateTimeField(default=timezone.now, help_text="The last success.")
    failures = models.PositiveIntegerField(default=0, help_text="Since the last success.")
    error = models.TextField(blank=True)
    notes = models.JSONField(default=list)

    def __str__(self) -> str:
        """The host alone, since the rest of an address may hold a key."""
        return f"the feed from {urlsplit(self.url).hostname}"


def confirmed_feeds() -> models.QuerySet[Feed]:
    return Feed.objects.filter(first_reading__state__in=[Upload.State.DONE, Upload.State.UNCHANGED])
