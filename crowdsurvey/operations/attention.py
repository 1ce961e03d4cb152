"""What in a season needs a person, for the overview and for a mail to its admins."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from crowdsurvey.accounts.models import User
from crowdsurvey.feeds.models import confirmed_feeds
from crowdsurvey.forecasts.wording import counted
from crowdsurvey.mail.outbox import compose
from crowdsurvey.seasons.models import Fixture, Membership, Season
from crowdsurvey.seasons.timetable import current_timetable

RESULT_PATIENCE = timedelta(days=4)
"""Some feeds publish results only twice a week."""
FEED_PATIENCE = timedelta(hours=12)


@dataclass(frozen=True)
class Problem:
    key: str
    text: str
    url: str
    worth_a_mail: bool


def problems(season: Season) -> Iterator[Problem]:
    timetable, now = current_timetable(season.slug), timezone.now()
    for week in timetable.weeks.values():
        ends = [
            game.kickoff + season.rules.game_length
            for game in timetable.games[week.pk]
            if game.status == Fixture.Status.SCHEDULED
        ]
        if over := [end for end in ends if end < now]:
            text = f"{week} lacks {counted(len(over), 'result')}."
            late = now - min(over) > RESULT_PATIENCE
            yield Problem(f"results {week.pk}", text, week.get_absolute_url(), late)
    for feed in confirmed_feeds().filter(season=season).exclude(error=""):
        text = f"A feed is broken, and changes nothing. {feed.error.splitlines()[0]}"
        key = f"feed {feed.pk} since {feed.read_at.isoformat()}"
        yield Problem(
            key, text, reverse("feed", args=[season.slug]), now - feed.read_at > FEED_PATIENCE
        )


def alert_admins(season: Season) -> None:
    role = Q(memberships__season=season, memberships__role=Membership.Role.ADMIN)
    admins = User.objects.filter(role) or User.objects.filter(is_owner=True)
    end = timezone.now() + timedelta(days=2)
    for problem in problems(season):
        if not problem.worth_a_mail or season.alerts.filter(key=problem.key).exists():
            continue
        context = {
            "season": season,
            "text": problem.text,
            "link": settings.PUBLIC_URL + problem.url,
        }
        with transaction.atomic():
            if season.alerts.get_or_create(key=problem.key)[1]:
                for admin in admins:
                    topic = season.mail_topic
                    compose(
                        "attention", context, to=admin.email, topic=topic, expires_at=end
                    ).save()
