"""A season's weeks and fixtures in memory, so that the form reads them with one tiny query."""

import time
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache

from django.db import connection

from crowdsurvey.seasons.models import Fixture, Season, Week
from crowdsurvey.seasons.schedule import PLAYED


@dataclass(frozen=True)
class Timetable:
    """Shared between threads: read it, never change it."""

    season: Season
    weeks: dict[int, Week]
    fixtures: dict[int, Fixture]
    games: dict[int, list[Fixture]]
    """Each week's fixtures."""

    def open_games(self, week: Week, now: datetime) -> list[Fixture]:
        return [fixture for fixture in self.games[week.pk] if fixture.is_open(now)]

    def open_weeks(self, now: datetime) -> list[Week]:
        """The most urgent first."""
        weeks = [week for week in self.weeks.values() if self.open_games(week, now)]
        return sorted(weeks, key=lambda week: self.next_closing(week, now) or now)

    def next_closing(self, week: Week, now: datetime) -> datetime | None:
        return min((g.closes_at for g in self.open_games(week, now) if g.closes_at), default=None)

    def first_closing(self, week: Week) -> datetime | None:
        """The deadline for answering the whole week."""
        played = [game for game in self.games[week.pk] if game.status in PLAYED]
        return min((game.closes_at for game in played if game.closes_at), default=None)

    def next_opening(self, now: datetime) -> Week | None:
        coming = [
            (week.opens_at, week.pk)
            for week in self.weeks.values()
            if week.opens_at and week.opens_at > now and self.open_games(week, week.opens_at)
        ]
        return self.weeks[min(coming)[1]] if coming else None

    def week_at_hand(self, now: datetime) -> Week | None:
        """The open week, or else the next to open, or else the last that had games."""
        played = [week for week in self.weeks.values() if self.games[week.pk]]
        candidates = [*self.open_weeks(now), self.next_opening(now), *played[::-1]]
        return next(filter(None, candidates), None)


_recent: dict[str, tuple[float, Timetable]] = {}


def current_timetable(slug: str) -> Timetable:
    """Never stale: every change to a season gives it a new revision."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT id, revision FROM seasons_season WHERE slug = %s", [slug])
        row = cursor.fetchone()
    if row is None:
        raise Season.DoesNotExist
    timetable = _load(*row)
    _recent[slug] = time.monotonic(), timetable
    return timetable


def recent_timetable(slug: str) -> Timetable:
    """Up to a second old, which under load saves a query. Check its revision before acting."""
    read_at, timetable = _recent.get(slug, (0.0, None))
    return timetable if timetable and time.monotonic() - read_at < 1 else current_timetable(slug)


@lru_cache(maxsize=32)
def _load(season_id: int, revision: int) -> Timetable:
    season = Season.objects.get(pk=season_id)
    weeks = list(season.weeks.prefetch_related("fixtures__home", "fixtures__away"))
    games = {week.pk: list(week.fixtures.all()) for week in weeks}
    fixtures = {fixture.pk: fixture for listed in games.values() for fixture in listed}
    return Timetable(season, {week.pk: week for week in weeks}, fixtures, games)
