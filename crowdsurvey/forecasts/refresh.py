"""Bringing a season's forecasts up to date. Safe to repeat, to interrupt and to run twice at once.

The work is done outside any transaction. It is stored only if the season has not changed
meanwhile; otherwise it is done again.
"""

from collections import defaultdict

from django.db.models import F, QuerySet

from crowdsurvey.forecasts.breakdowns import break_down
from crowdsurvey.forecasts.inputs import (
    Board,
    CrowdAnswers,
    Key,
    Rows,
    as_rows,
    closed_answers,
    probability_fields,
)
from crowdsurvey.forecasts.methods import CROWD_METHODS, METHODS, SEASON_METHODS
from crowdsurvey.forecasts.models import PROBABILITY_FIELDS, Breakdown, Forecast, Forecaster
from crowdsurvey.forecasts.quality import find_flags, store_flags
from crowdsurvey.seasons.locks import season_lock
from crowdsurvey.seasons.models import Season, Week
from crowdsurvey.seasons.schedule import close_due


def stale_seasons() -> QuerySet[Season]:
    return Season.objects.exclude(forecast_revision=F("revision"))


def refresh(season: Season) -> None:
    """Close what is due, aggregate the weeks that need it, and run the season's methods."""
    close_due(season)
    while current := stale_seasons().filter(pk=season.pk).first():
        _refresh_once(current)


def _refresh_once(season: Season) -> None:
    stored = _stored(season)
    weeks = list(season.weeks.filter(needs_aggregating=True))
    redone = set(season.fixtures.filter(week__in=weeks).values_list("pk", flat=True))
    board = Board(season)
    for key, rows in stored.items():
        if key[0] in CROWD_METHODS:
            board.rows[key] = {pk: row for pk, row in rows.items() if pk not in redone}
    breakdowns, flags = [], []
    for week in weeks:
        answers = closed_answers(season, week)
        breakdowns += _aggregate(board, week, answers)
        flags.append(find_flags(week, answers))
    if board.games:
        for method, function in SEASON_METHODS.items():
            board.rows[method, METHODS[method].crowd] = as_rows(function(board))

    with season_lock(season.pk, shared=True):
        unchanged = stale_seasons().filter(pk=season.pk, revision=season.revision)
        if unchanged.update(forecast_revision=season.revision):
            for key in stored.keys() | board.rows.keys():
                _store(season, key, stored.get(key, {}), board.rows.get(key, {}))
            for each in flags:
                store_flags(each)
            Breakdown.objects.filter(fixture__week__in=weeks).delete()
            Breakdown.objects.bulk_create(breakdowns)
            season.weeks.filter(needs_aggregating=True).update(
                needs_aggregating=False, aggregated_revision=season.revision
            )


def _aggregate(board: Board, week: Week, everyone: CrowdAnswers) -> list[Breakdown]:
    breakdowns = []
    for crowd in board.season.crowds.all():
        answers = everyone.of(crowd, week)
        if not len(answers.fixture):
            continue
        for method, function in CROWD_METHODS.items():
            board.rows.setdefault((method, crowd.slug), {}).update(as_rows(function(answers)))
        breakdowns += [
            Breakdown(fixture_id=fixture, crowd=crowd, sides=sides)
            for fixture, sides in break_down(answers).items()
        ]
    return breakdowns


def _stored(season: Season) -> dict[Key, Rows]:
    forecasts = Forecast.objects.filter(
        forecaster__season=season, forecaster__kind=Forecaster.Kind.COMPUTED
    ).values_list(
        "forecaster__method",
        "forecaster__crowd__slug",
        "fixture",
        *probability_fields(season),
        "size",
    )
    stored: dict[Key, Rows] = defaultdict(dict)
    for method, crowd, fixture, *row in forecasts:
        stored[method, crowd][fixture] = tuple(row)
    return dict(stored)


def _store(season: Season, key: Key, before: Rows, after: Rows) -> None:
    """Write only what differs, which keeps the transaction short."""
    if before == after:
        return
    method, slug = key
    forecaster, _ = season.forecasters.get_or_create(
        method=method,
        crowd=season.crowds.get(slug=slug) if slug else None,
        kind=Forecaster.Kind.COMPUTED,
    )
    forecaster.forecasts.filter(fixture__in=before.keys() - after.keys()).delete()
    fields = [*probability_fields(season), "size"]
    Forecast.objects.bulk_create(
        [
            Forecast(forecaster=forecaster, fixture_id=pk, **dict(zip(fields, row, strict=True)))
            for pk, row in after.items()
            if before.get(pk) != row
        ],
        update_conflicts=True,
        unique_fields=["forecaster", "fixture"],
        update_fields=[*PROBABILITY_FIELDS, "size"],
    )
