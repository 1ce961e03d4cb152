"""Importing other people's forecasts: experts' picks, and a source's probabilities."""

from collections.abc import Mapping
from typing import Any

from crowdsurvey.exchange import bulk, cells
from crowdsurvey.exchange.jobs import Job, Summary
from crowdsurvey.exchange.matching import (
    GAME_COLUMNS,
    PICK_COLUMNS,
    GameKey,
    SeasonIndex,
    game_key,
)
from crowdsurvey.exchange.refusals import BadCell, Question, Refusal, quoted
from crowdsurvey.exchange.tables import Layout
from crowdsurvey.forecasts.methods import METHODS
from crowdsurvey.forecasts.models import EXPERT_PREFIX, PROBABILITY_FIELDS, Forecast, Forecaster
from crowdsurvey.seasons.models import Outcome, Season

EXPERTS = Layout(("expert", *PICK_COLUMNS), most_rows=200_000)

Probabilities = tuple[float, ...]
"""In the order of `Outcome`."""
_CERTAIN = {pick: tuple(float(outcome == pick) for outcome in Outcome) for pick in Outcome}


def import_experts(job: Job) -> Summary:
    index = SeasonIndex(job.season)
    spellings: dict[str, str] = {}
    picks: dict[str, dict[GameKey, tuple[int, Outcome]]] = {}
    with job.table(EXPERTS) as table:
        table.note_unread_columns()
        parsers: dict[Any, Any] = {"expert": cells.name, PICK_COLUMNS: index.pick}
        for row, expert, (match, pick) in table.rows(parsers):
            own = picks.setdefault(spellings.setdefault(cells.person_key(expert), expert), {})
            first_row, first = own.setdefault(game_key(match.fixture), (row, pick))
            if first != pick:
                cause = f"{expert} has another pick for this game in row {first_row}."
                table.faults.add(row, "pick", cause)
    summary = Summary("experts' picks", notes=table.notes + index.stray_notes("picks"))
    with job.publishing(summary):
        index.settle()
        by_fixture = {
            expert: {index.fixtures[key].pk: pick for key, (_, pick) in own.items()}
            for expert, own in picks.items()
        }
        save_picks(job.season, by_fixture, summary)
    return summary


def save_picks(
    season: Season, picks: Mapping[str, Mapping[int, Outcome | None]], summary: Summary
) -> None:
    """Inside `changing`: save each named expert's picks by fixture id. None withdraws a pick."""
    experts = season.forecasters.filter(kind=Forecaster.Kind.EXPERT)
    known = {cells.person_key(expert.method): expert for expert in experts}
    for name, own in picks.items():
        method = EXPERT_PREFIX + name
        if (key := cells.person_key(method)) not in known:
            known[key] = experts.create(season=season, kind=Forecaster.Kind.EXPERT, method=method)
        forecasts = {game: None if pick is None else _CERTAIN[pick] for game, pick in own.items()}
        _save(known[key], forecasts, summary)


def probabilities_layout(season: Season) -> Layout:
    if Outcome.DRAW in season.outcomes:
        return Layout((*GAME_COLUMNS, "p_home", "p_draw"))
    return Layout((*GAME_COLUMNS, "p_home"), ("p_draw",))


def import_probabilities(job: Job) -> Summary:
    method = _source_name(job.options.name)
    index = SeasonIndex(job.season)
    draws = Outcome.DRAW in job.season.outcomes
    found: dict[GameKey, tuple[int, Probabilities]] = {}
    with job.table(probabilities_layout(job.season)) as table:
        table.note_unread_columns()
        parsers: dict[Any, Any] = {
            GAME_COLUMNS: index.match,
            "p_home": cells.probability,
            "p_draw": cells.probability,
        }
        for row, match, p_home, p_draw in table.rows(parsers):
            with table.faults.at(row, "p_home"):
                given = _probabilities(p_home, p_draw or 0.0, draws)
                given = given[::-1] if match.flipped else given
                first_row, first = found.setdefault(game_key(match.fixture), (row, given))
                if first != given:
                    raise BadCell(f"Row {first_row} gives this game another probability.")
    notes = table.notes + index.stray_notes("probabilities")
    summary = Summary(f"probabilities of {method}", notes=notes)
    with job.publishing(summary):
        index.settle()
        source, _ = job.season.forecasters.get_or_create(
            kind=Forecaster.Kind.IMPORTED, method=method
        )
        _save(source, {index.fixtures[key].pk: row[1] for key, row in found.items()}, summary)
    return summary


def _source_name(given: str | None) -> str:
    name = cells.clean(given or "")
    if not name:
        raise Question("The source needs a name, by which the leaderboard will list it.", "name")
    if name.casefold() in METHODS or name.casefold().startswith(EXPERT_PREFIX):
        cause = f"is kept for {'a built-in method' if name.casefold() in METHODS else 'experts'}"
        raise Question(f"The name {quoted(name)} {cause}. Choose another.", "name")
    if len(name) > 100 or "," in name:
        # Commands take lists of methods that are separated by commas.
        raise Refusal("A source's name has at most 100 characters, and no comma.")
    return name


def _probabilities(p_home: float, p_draw: float, draws: bool) -> Probabilities:
    # Rounded, so that 0.35 and 0.3 leave exactly 0.35, and a tie stays a tie.
    p_away = round(1 - p_home - p_draw, 12) + 0.0
    if p_away < 0 or (p_draw == 1 and not draws):
        raise BadCell("With p_draw, it leaves less than nothing for the away team.")
    if p_draw and not draws:
        # A drawn game is not scored in this season, so the forecast is for a game with a winner.
        p_home = round(p_home / (1 - p_draw), 12)
        return _probabilities(p_home, 0.0, draws)
    return round(p_home, 12), round(p_draw, 12), p_away


def _save(
    forecaster: Forecaster, forecasts: Mapping[int, Probabilities | None], summary: Summary
) -> None:
    rows = forecaster.forecasts.values_list("fixture", *PROBABILITY_FIELDS)
    stored = {row[0]: row[1:] for row in rows}
    news = {
        game: forecast
        for game, forecast in forecasts.items()
        if (forecast or game in stored) and summary.count(stored.get(game), forecast)
    }
    forecaster.forecasts.filter(fixture__in=news.keys() & stored.keys()).delete()
    if kept := [(game, *forecast) for game, forecast in news.items() if forecast]:
        columns = zip(["fixture_id", *PROBABILITY_FIELDS], zip(*kept, strict=True), strict=True)
        bulk.insert(Forecast, dict(columns), forecaster_id=forecaster.pk)
