"""When weeks open and fixtures close, and the one way to change a season."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from crowdsurvey.seasons.locks import season_lock
from crowdsurvey.seasons.models import Fixture, Season, Week, new_revision

SHORTEST_OPENING = timedelta(days=2)
NEAR = timedelta(days=4)
"""A week's games are this close together; one further off has probably been rearranged."""
PLAYED = (Fixture.Status.SCHEDULED, Fixture.Status.FINAL)


@contextmanager
def changing(season: Season) -> Iterator[None]:
    """Change a season in one transaction, while no answer is being saved.

    Whatever is due closes first, so that no edit can reopen it. Afterwards the times are derived
    again, and a new revision tells the form and the sweep that the season has changed.
    """
    with season_lock(season.pk):
        _close(season)
        yield
        _derive_times(Season.objects.get(pk=season.pk))
        _close(season)
        season.revision = new_revision()
        season.save(update_fields=["revision"])


def game_counts(path: str) -> dict[str, Count]:
    """Annotations for the fixtures at `path`: the games not called off, and those played."""
    return {
        "games": Count(path, filter=Q(**{f"{path}__status__in": PLAYED})),
        "played": Count(path, filter=Q(**{f"{path}__status": Fixture.Status.FINAL})),
    }


def due_fixtures() -> QuerySet[Fixture]:
    return Fixture.objects.filter(closed=False, closes_at__lte=timezone.now())


def close_due(season: Season) -> None:
    if due_fixtures().filter(week__season=season).exists():
        with changing(season):
            pass


def _close(season: Season) -> None:
    due = due_fixtures().filter(week__season=season)
    Week.objects.filter(pk__in=due.values("week")).update(needs_aggregating=True)
    due.update(closed=True)


def _derive_times(season: Season) -> None:
    weeks = list(season.weeks.prefetch_related("fixtures"))
    before = {week: (week.position, week.opens_at, week.closes_at) for week in weeks}
    weeks.sort(key=lambda week: (not week.fixtures.all(), _kickoffs(week), week.pk))
    previous_end = season.created_at
    for week in weeks:
        opened_at, week.opens_at, week.closes_at = week.opens_at, None, None
        if week.fixtures.all():
            closings = _derive_closings(season, week)
            week.closes_at = max(closings)
            natural = min(previous_end, min(closings) - SHORTEST_OPENING)
            if opened_at and opened_at < natural and week.ballots.exists():
                natural = opened_at  # People are already answering.
            week.opens_at = week.chosen_opening or natural
            previous_end = _kickoffs(week)[-1] + season.rules.game_length
    if all(week.name.isdecimal() for week in weeks):
        weeks.sort(key=lambda week: int(week.name))
    for position, week in enumerate(weeks):
        week.position = position
        if before[week] != (week.position, week.opens_at, week.closes_at):
            week.save(update_fields=["position", "opens_at", "closes_at"])


def _kickoffs(week: Week) -> list[datetime]:
    """The week's kick-offs in order. Games that are called off count only if all are."""
    fixtures = week.fixtures.all()
    played = [fixture for fixture in fixtures if fixture.status in PLAYED]
    return [fixture.kickoff for fixture in played or fixtures]


def _derive_closings(season: Season, week: Week) -> list[datetime]:
    fixtures = week.fixtures.all()
    limits = [week.chosen_closing] if week.chosen_closing else []
    if season.closing == Season.Closing.WEEK:
        # Once part of the week has closed its crowd is on show, so a game added later closes too.
        limits += [
            fixture.closes_at for fixture in fixtures if fixture.closed and fixture.closes_at
        ]
        limits.append(_kickoffs(week)[0])
    closings, moved = [], []
    for fixture in fixtures:
        # A game that is called off waits for the rest, so that it cannot close its week early.
        start = fixture.kickoff if fixture.status in PLAYED else _kickoffs(week)[-1]
        closing = min([start, *limits])
        if fixture.closed and fixture.closes_at:
            closing = fixture.closes_at
        elif fixture.closes_at != closing:
            fixture.closes_at = closing
            moved.append(fixture)
        closings.append(closing)
    Fixture.objects.bulk_update(moved, ["closes_at"])
    return closings
