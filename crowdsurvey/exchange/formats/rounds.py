"""Deciding which week a league game is asked in: the one in which it is played."""

from collections import Counter, defaultdict
from dataclasses import replace
from datetime import date, timedelta
from itertools import groupby

from crowdsurvey.exchange.formats.shape import Game, Schedule
from crowdsurvey.forecasts.wording import counted
from crowdsurvey.seasons.clubs import find_club
from crowdsurvey.seasons.models import Season
from crowdsurvey.seasons.schedule import NEAR
from crowdsurvey.seasons.teams import TeamIndex

SAME_GAME = timedelta(days=3)


def in_weeks_of_play(schedule: Schedule) -> Schedule:
    """Move rearranged games out of their official round.

    Left there, a game brought forward by a month would close its whole round a month early.
    """
    days = defaultdict(list)
    for game in schedule.games:
        if game.week.isdecimal():
            days[game.week].append(game.kickoff.date())
    main = {week: _main_day(listed) for week, listed in days.items()}
    games = []
    for game in schedule.games:
        day = game.kickoff.date()
        if game.week in main and abs(day - main[game.week]) > NEAR:
            # A midweek game joins the round before it, so that the next does not close early.
            begun = [week for week in main if main[week] <= day + timedelta(days=1)]
            game = replace(game, week=max(begun, key=main.__getitem__, default=game.week))
        games.append(game)
    if moved := sum(new != old for new, old in zip(games, schedule.games, strict=True)):
        schedule.notes.append(f"Listed in the week of play: {counted(moved, 'rearranged game')}.")
    return replace(schedule, games=games)


def _main_day(days: list[date]) -> date:
    def company(day: date) -> tuple[int, int]:
        return sum(abs(other - day) <= NEAR / 2 for other in days), days.count(day)

    return max(sorted(days), key=company)


def with_weeks(games: list[Game], season: Season) -> list[Game]:
    """A game that the season already has keeps its week, so reading a file again moves nothing."""
    if all(game.week for game in games):
        return games
    teams, zone = TeamIndex(season.teams.all()), games[0].kickoff.tzinfo or season.zone

    def pair(game: Game) -> tuple[object, ...]:
        return tuple(find_club(teams, name) or name for name in (game.home, game.away))

    stored = [
        Game(0, old.week.name, old.kickoff.astimezone(zone), old.home.name, old.away.name)
        for old in season.fixtures.select_related("week", "home", "away")
    ]
    meetings = defaultdict(list)
    for old in stored:
        meetings[pair(old)].append(old)
    known, new = [], []
    for game in games:
        kickoff = game.kickoff.replace(tzinfo=game.kickoff.tzinfo or zone)
        twins = (old for old in meetings[pair(game)] if abs(old.kickoff - kickoff) <= SAME_GAME)
        if twin := next(twins, None):
            known.append(replace(game, week=twin.week))
        else:
            home, away = map(str, pair(game))
            new.append(replace(game, kickoff=kickoff, home=home, away=away))
    return known + derive_weeks(stored + new, set(season.weeks.values_list("name", flat=True)))


def derive_weeks(games: list[Game], taken: set[str]) -> list[Game]:
    """Give a week to each game that has none (""), from the calendar and from those that do.

    A weekend (Friday to Monday) is a week, and so is a midweek with a fair share of the teams.
    `taken` holds the names of the season's weeks so far.
    """
    number = max((int(name) for name in taken if name.isdecimal()), default=0)
    placed = []
    for group in _groups(sorted(games, key=lambda game: game.kickoff)):
        if known := Counter(game.week for game in group if game.week):
            name = known.most_common(1)[0][0]
        else:
            number += 1
            name = str(number)
        placed += [replace(game, week=name) for game in group if not game.week]
    return placed


def _groups(games: list[Game]) -> list[list[Game]]:
    def teams(some: list[Game]) -> set[str]:
        return {name for game in some for name in (game.home, game.away)}

    def slot(game: Game) -> tuple[int, bool]:
        week, weekday = divmod(game.kickoff.toordinal() - 5, 7)  # Counted from a Friday.
        return week, weekday >= 4

    spells: list[list[Game]] = []
    for _, in_slot in groupby(games, key=slot):
        spells.append([])
        for _day, listed in groupby(in_slot, key=lambda game: game.kickoff.date()):
            today = list(listed)
            # At Christmas and Easter, a long weekend holds two rounds.
            if 2 * len(teams(today) & teams(spells[-1])) > len(teams(today)):
                spells.append([])
            spells[-1] += today
    groups: list[list[Game]] = []
    everyone = len(teams(games))
    for spell in spells:
        few = 3 * len(teams(spell)) < everyone
        if groups and few and spell[0].kickoff - groups[-1][0].kickoff < timedelta(days=7):
            groups[-1] += spell
        else:
            groups.append(spell)
    return groups
