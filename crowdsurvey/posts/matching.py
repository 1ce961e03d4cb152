"""Which game a post is about."""

import threading
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from functools import lru_cache

from crowdsurvey.seasons.models import Fixture, Outcome, Season
from crowdsurvey.seasons.schedule import PLAYED
from extraction import DRAW, Extractor, Prediction

HORIZON = timedelta(days=14)
"""How far ahead one team's name reaches: over a bye or an international break, and no further."""
PAIR_HORIZON = timedelta(days=30)
"""Two names leave less doubt about the game."""
AFTERMATH = timedelta(days=1)
"""For this long after a game ends, “United beat City 2-1” is a report of it."""
COMING_GAMES = 7
"""The naive count takes a mention only if the team plays in one of the next so many games."""


def extractor_for(season: Season) -> Extractor:
    """The grammar for the season's teams. It is built again only when their names change.

    An extractor learns words as it reads, so each thread gets its own and must not pass it on.
    """
    names = season.teams.values_list("name", "aliases")
    teams = tuple((name, tuple(aliases)) for name, aliases in names)
    return _extractor(teams, season.league, threading.get_ident())


@lru_cache(maxsize=8)
def _extractor(
    teams: tuple[tuple[str, tuple[str, ...]], ...], league: str, thread: int
) -> Extractor:
    return Extractor(dict(teams), league=league)


def side_of(fixture: Fixture, team: str) -> Outcome:
    """The outcome that a prediction's `team` stands for in the fixture that it maps to."""
    if team == DRAW:
        return Outcome.DRAW
    return Outcome.HOME if team == fixture.home.name else Outcome.AWAY


class _Run:
    """The games of one team or one pair, each with the instant from which talk turns to it."""

    def __init__(self, fixtures: Sequence[Fixture], horizon: timedelta, length: timedelta) -> None:
        # A game that is called off gives way to one that is played in the same week.
        busy = {fixture.week_id for fixture in fixtures if fixture.status in PLAYED}
        self._fixtures = [f for f in fixtures if f.status in PLAYED or f.week_id not in busy]
        self.kickoffs = [fixture.kickoff for fixture in self._fixtures]
        self._horizon = horizon
        self._starts = []
        start, end = datetime.min.replace(tzinfo=UTC), None
        for fixture in self._fixtures:
            if end:
                # Teams that play daily would otherwise never be out of an aftermath.
                start = max(start, end + min(AFTERMATH, (fixture.kickoff - end) / 2))
            self._starts.append(start)
            start = fixture.kickoff
            if fixture.status in PLAYED:
                end = fixture.kickoff + length

    def next(self, at: datetime, written: datetime | None) -> Fixture | None:
        place = bisect_right(self.kickoffs, at)
        if place == len(self.kickoffs) or self.kickoffs[place] - at > self._horizon:
            return None
        return self._fixtures[place] if (written or at) >= self._starts[place] else None


class Matcher:
    """A season's fixtures as they stand now. Once built, it makes no queries.

    `at` is a post's time, which is that of its last edit. An edited post also gives when it was
    `written`, and maps to nothing if that was before an earlier game was over.
    """

    def __init__(self, season: Season) -> None:
        self.fixtures = list(season.fixtures.select_related("week", "home", "away"))
        games: defaultdict[tuple[str, ...], list[Fixture]] = defaultdict(list)
        for fixture in self.fixtures:
            home, away = fixture.home.name, fixture.away.name
            for teams in [(home,), (away,), (home, away), (away, home)]:
                games[teams].append(fixture)
        length = season.rules.game_length
        self._runs = {
            teams: _Run(fixtures, HORIZON if len(teams) == 1 else PAIR_HORIZON, length)
            for teams, fixtures in games.items()
        }
        self._kickoffs = [each.kickoff for each in self.fixtures if each.status in PLAYED]
        self._draws = Outcome.DRAW in season.outcomes

    def settled(self, predictions: Iterable[Prediction], at: datetime) -> Iterator[Prediction]:
        """Predictions as their post's time shows them to be meant, without live scores."""
        for prediction in predictions:
            run = self._runs.get(prediction.teams)
            if meant := prediction.settled(run.kickoffs if run else (), at):
                yield meant

    def fixture_for(
        self, prediction: Prediction, at: datetime, written: datetime | None = None
    ) -> Fixture | None:
        if prediction.scope != "match":
            return None
        if prediction.team == DRAW:
            teams = tuple(prediction.teams) if self._draws else ()
        elif prediction.opponent:
            teams = (prediction.team, prediction.opponent)
        else:
            teams = (prediction.team,)
        run = self._runs.get(teams)
        return run.next(at, written) if run else None

    def mentioned(self, team: str, at: datetime, written: datetime | None = None) -> Fixture | None:
        """The game in which the naive count gives a vote to a team that a post names."""
        run = self._runs.get((team,))
        if not run or not (fixture := run.next(at, written)):
            return None
        # Games that kick off together with the last of the coming ones are no further away.
        last = bisect_right(self._kickoffs, at) + COMING_GAMES - 1
        too_far = last < len(self._kickoffs) and fixture.kickoff > self._kickoffs[last]
        return None if too_far else fixture
