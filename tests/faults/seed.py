"""Runs inside a new installation, and gives it what a study under faults needs."""

from datetime import timedelta

from django.utils import timezone

from crowdsurvey.accounts.models import User
from crowdsurvey.api import tokens
from crowdsurvey.commands import migrate_if_needed
from crowdsurvey.seasons.models import Fixture
from crowdsurvey.seasons.schedule import changing
from crowdsurvey.survey.contacts import enrol
from tests.builders import make_season


def seed(weeks, games, panel):
    """Print the owner's API token. Every week is open, and the whole panel is owed a reminder."""
    migrate_if_needed()
    season = make_season("live", games, weeks, hourly_limit=1_000_000, simulated=True)
    with changing(season):
        for week in season.weeks.all():
            kickoff = timezone.now() + timedelta(days=1, minutes=int(week.name))
            Fixture.objects.filter(week=week).update(kickoff=kickoff)
    if panel:
        mailed = make_season("panel", way_in="panel", simulated=True)
        for number in range(panel):
            enrol(mailed, email=f"member{number}@example.org")
        mailed.participants.update(consented_at=timezone.now())
    print(tokens.issue(User.objects.create_superuser("owner@example.org", None), "faults"))
