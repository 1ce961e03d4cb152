"""Importing a fixture file, which may create its season."""

from django.core.exceptions import ValidationError
from django.db import transaction

from aggregation import carry_over, elo
from crowdsurvey.exchange.formats import Game, Schedule, read_schedule
from crowdsurvey.exchange.formats.rounds import with_weeks
from crowdsurvey.exchange.formats.shape import starting_year
from crowdsurvey.exchange.games import apply_games
from crowdsurvey.exchange.jobs import Job, Summary
from crowdsurvey.exchange.matching import SeasonIndex
from crowdsurvey.exchange.refusals import BadCell, Faults, Refusal, quoted
from crowdsurvey.forecasts.wording import counted
from crowdsurvey.seasons import nfl
from crowdsurvey.seasons.creation import create_season
from crowdsurvey.seasons.models import Season, Team, validate_time_zone
from crowdsurvey.seasons.teams import TeamIndex


def import_fixtures(job: Job) -> Summary:
    if job.options.time_zone:
        try:
            validate_time_zone(job.options.time_zone)
        except ValidationError as error:
            raise Refusal(error.message) from None
    schedule = read_schedule(job)
    season = job.season
    summary = Summary("fixtures", notes=schedule.notes)
    with transaction.atomic():
        if season.pk is None:
            _create(job, schedule, summary)
        for league in filter(None, [job.options.league, schedule.league]):
            if league != season.league:
                raise Refusal(f"The league of {season} is {season.league}, not {league}.")
        with job.publishing(summary):
            apply_games(season, with_weeks(schedule.games, season), job.actor, summary)
            _warm_up(season, schedule.earlier, summary)
        transaction.set_rollback(job.dry_run)
    return summary


def _create(job: Job, schedule: Schedule, summary: Summary) -> None:
    season = job.season
    if not schedule.games:
        raise Refusal("The file has no game whose teams are known yet.")
    named = job.options.league or schedule.league or schedule.usual_league
    season.league = named or _league_of(schedule.games)
    season.time_zone = job.options.time_zone or ""
    year = job.options.year or min(starting_year(game.kickoff) for game in schedule.games)
    try:
        create_season(season, job.actor, year=year)
    except ValidationError as error:
        cause = " ".join(error.messages)
        raise Refusal(f"{quoted(season.slug)} cannot be a season's short name. {cause}") from error
    summary.notes.insert(
        0,
        f"New season {season.slug}: league {season.league}, {season.outcome_count} outcomes a "
        f"game, time zone {season.time_zone}.",
    )
    assumed = season.league != "nfl" and not job.options.time_zone
    if assumed and any(game.kickoff.tzinfo is None for game in schedule.games):
        summary.notes.insert(1, "If the file's times are in another zone, change it in Settings.")


def _league_of(games: list[Game]) -> str:
    """By the majority of the names, so that one misspelt NFL team is refused, not made a club."""
    teams = TeamIndex(Team(name=name, aliases=aliases) for name, aliases in nfl.teams().items())
    names = [name for game in games for name in (game.home, game.away)]
    known = sum(teams.find(name) is not None for name in names)
    return "nfl" if 2 * known >= len(names) else "football"


def _warm_up(season: Season, earlier: list[list[Game]], summary: Summary) -> None:
    """Start each team from the Elo rating that the earlier seasons' results leave it with."""
    if not earlier:
        return
    index = SeasonIndex(season)
    rules = season.rules.elo
    ratings: dict[int, float] = {}
    faults = Faults()
    for games in earlier:
        results = []
        for game in sorted(games, key=lambda game: game.kickoff):
            with faults.at(game.row):
                home, away = index.team(game.home, "home"), index.team(game.away, "away")
                if home == away:
                    raise BadCell("A team cannot play itself.", "away")
                if game.home_score is not None and game.away_score is not None:
                    scores = game.home_score, game.away_score
                    results.append((home.pk, away.pk, *scores, bool(game.neutral)))
        if results:
            *columns, neutral = zip(*results, strict=True)
            after = elo(*columns, neutral=neutral, ratings=ratings, rules=rules).ratings
            ratings = carry_over(after, rules)
    faults.refuse_if_any()
    teams = list(season.teams.filter(pk__in=ratings))
    if any(team.carried_rating != ratings[team.pk] for team in teams):
        for team in teams:
            team.carried_rating = ratings[team.pk]
        Team.objects.bulk_update(teams, ["carried_rating"])
        source = counted(len(earlier), "earlier season")
        summary.changes.insert(0, f"Elo ratings are carried over from {source}.")
