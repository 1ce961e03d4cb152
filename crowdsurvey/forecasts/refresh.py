"""Bringing a season's forecasts up to date. Safe to repeat, to interrupt and to run twice at once.

The work is done outside any transaction. It is stored only if the season has not changed
meanwhile; otherwise it is done again. Answers are read only for the weeks in which they changed.
The post methods and fitted methods follow in a second step, from what the first has stored.
"""

from collections import defaultdict
from collections.abc import Collection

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
from crowdsurvey.forecasts.methods import (
    CROWD_METHODS,
    FITTED_METHODS,
    METHODS,
    POST_METHODS,
    SEASON_METHODS,
)
from crowdsurvey.forecasts.models import (
    PROBABILITY_FIELDS,
    Breakdown,
    Forecast,
    Forecaster,
    PackedPicks,
)
from crowdsurvey.forecasts.picks import pack
from crowdsurvey.forecasts.quality import Flags, find_flags, store_flags
from crowdsurvey.seasons.locks import season_lock
from crowdsurvey.seasons.models import Season, Week
from crowdsurvey.seasons.schedule import close_due
from crowdsurvey.survey.crowds import EVERYONE
from crowdsurvey.survey.models import Crowd


def stale_seasons() -> QuerySet[Season]:
    return Season.objects.exclude(forecast_revision=F("revision"))


def refresh(season: Season) -> None:
    """Close what is due, aggregate the weeks that need it, and run the season's methods."""
    close_due(season)
    while current := stale_seasons().filter(pk=season.pk).first():
        board = Board(current)
        if count(board):
            fit(board)


def count(board: Board) -> bool:
    """Run the crowd and season methods, and say whether the results could be stored."""
    season = board.season
    # In this order, a week that another worker has finished is read with its new forecasts.
    weeks = list(season.weeks.filter(needs_aggregating=True))
    stored = _stored(season, CROWD_METHODS.keys() | SEASON_METHODS.keys())
    redone = set(season.fixtures.filter(week__in=weeks).values_list("pk", flat=True))
    for key, rows in stored.items():
        if key[0] in CROWD_METHODS:
            board.rows[key] = {pk: row for pk, row in rows.items() if pk not in redone}
    breakdowns: list[Breakdown] = []
    picks: list[PackedPicks] = []
    flags: list[Flags] = []

    def count_week(week: Week) -> None:
        """Its answers are let go before the next week's are read."""
        everyone = closed_answers(season, week)
        flags.append(find_flags(week, everyone))
        for crowd in season.crowds.all():
            answers = everyone.of(crowd, week)
            if len(answers.fixture):
                breakdowns.extend(_aggregate(board, crowd, answers))
                if crowd.slug == EVERYONE:
                    picks.extend(pack(week, answers.ballot, answers.fixture, answers.pick))

    for week in weeks:
        count_week(week)
    if weeks:
        from crowdsurvey.survey.columns import release_memory  # Arrow is slow to load.

        release_memory()  # The panel methods, which come next, need the most.
    if board.games:
        for method, function in SEASON_METHODS.items():
            board.rows[method, METHODS[method].crowd] = as_rows(function(board))

    with season_lock(season.pk, shared=True):
        # Writing the season's row, even unchanged, makes two workers take turns.
        if not _unchanged(season).update(revision=season.revision):
            return False
        _store_all(season, stored, board.rows)
        for each in flags:
            store_flags(each)
        Breakdown.objects.filter(fixture__week__in=weeks).delete()
        Breakdown.objects.bulk_create(breakdowns)
        PackedPicks.objects.filter(fixture__week__in=weeks).delete()
        PackedPicks.objects.bulk_create(picks)
        season.weeks.filter(needs_aggregating=True).update(
            needs_aggregating=False, aggregated_revision=season.revision
        )
    return True


def fit(board: Board) -> None:
    season = board.season
    methods = POST_METHODS.keys() | FITTED_METHODS.keys()
    stored = _stored(season, methods)
    for method, from_posts in POST_METHODS.items():
        board.rows[method, None] = as_rows(from_posts(board))
    crowds = list(season.crowds.values_list("slug", flat=True))
    for method, function in FITTED_METHODS.items():
        for crowd in crowds:
            if METHODS[method].crowd in (None, crowd):
                board.rows[method, crowd] = as_rows(function(board, crowd))
    fitted = {key: rows for key, rows in board.rows.items() if key[0] in methods}
    with season_lock(season.pk, shared=True):
        if _unchanged(season).update(forecast_revision=season.revision):
            _store_all(season, stored, fitted)


def _unchanged(season: Season) -> QuerySet[Season]:
    return stale_seasons().filter(pk=season.pk, revision=season.revision)


def _aggregate(board: Board, crowd: Crowd, answers: CrowdAnswers) -> list[Breakdown]:
    for method, function in CROWD_METHODS.items():
        board.rows.setdefault((method, crowd.slug), {}).update(as_rows(function(answers)))
    return [
        Breakdown(fixture_id=fixture, crowd=crowd, sides=sides)
        for fixture, sides in break_down(answers).items()
    ]


def _stored(season: Season, methods: Collection[str]) -> dict[Key, Rows]:
    forecasts = Forecast.objects.filter(
        forecaster__season=season,
        forecaster__kind=Forecaster.Kind.COMPUTED,
        forecaster__method__in=methods,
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


def _store_all(season: Season, before: dict[Key, Rows], after: dict[Key, Rows]) -> None:
    for key in before | after:
        _store(season, key, before.get(key, {}), after.get(key, {}))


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
    if not after:
        forecaster.delete()
        return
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
