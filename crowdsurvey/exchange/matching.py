"""Finding the weeks, teams and games that a file names."""

from dataclasses import dataclass

from crowdsurvey.exchange import cells
from crowdsurvey.exchange.refusals import BadCell, Refusal, quoted
from crowdsurvey.seasons.models import Fixture, Outcome, Season, Team, Week
from crowdsurvey.seasons.teams import TeamIndex

GAME_COLUMNS = ("week", "home", "away")
PICK_COLUMNS = (*GAME_COLUMNS, "pick")
SIDES = {"home": Outcome.HOME, "away": Outcome.AWAY} | dict.fromkeys(
    ["draw", "tie", "x"], Outcome.DRAW
)

GameKey = tuple[int, int, int]


@dataclass(frozen=True)
class Match:
    fixture: Fixture
    """Unsaved if the teams have no game in that week."""
    flipped: bool
    """The row names the teams in the other order."""


class SeasonIndex:
    """A season's weeks, teams and fixtures, read once."""

    def __init__(self, season: Season) -> None:
        self.season = season
        self.teams = TeamIndex(season.teams.all())
        self.weeks = {week.name.casefold(): week for week in season.weeks.all()}
        self.fixtures = {
            game_key(fixture): fixture
            for fixture in season.fixtures.select_related("week", "home", "away", "winner")
        }

    def team(self, name: str, column: str = "") -> Team:
        team = self.teams.find(cells.name(name))
        if team is None:
            nearest = cells.suggestion(self.teams.nearest(name))
            raise BadCell(f"{quoted(name)} is not a team of this season.{nearest}", column)
        return team

    def find_week(self, name: str) -> Week | None:
        return self.weeks.get(name.casefold()) or self.weeks.get(f"week {name}")

    def match(self, week_name: str, home_name: str, away_name: str) -> Match:
        week = self.find_week(cells.week(week_name))
        if week is None or week.closes_at is None:
            cause = f"The season has no games in week {quoted(week_name)}. Import its fixtures."
            raise BadCell(cause, "week")
        home, away = self.team(home_name, "home"), self.team(away_name, "away")
        if home == away:
            raise BadCell("A team cannot play itself.", "away")
        key, other_key = (week.pk, home.pk, away.pk), (week.pk, away.pk, home.pk)
        if key not in self.fixtures and other_key in self.fixtures:
            return Match(self.fixtures[other_key], flipped=True)
        if key not in self.fixtures:
            self.fixtures[key] = Fixture(week=week, home=home, away=away)
        return Match(self.fixtures[key], flipped=False)

    def pick(self, week: str, home: str, away: str, pick: str) -> tuple[Match, Outcome]:
        """The game, and the pick as an outcome of the stored fixture."""
        match = self.match(week, home, away)
        fixture = match.fixture
        team = self.teams.find(pick)
        if team in (fixture.home, fixture.away):
            return match, Outcome.HOME if team == fixture.home else Outcome.AWAY
        side = SIDES.get(pick.casefold())
        if side is None:
            nearest = None if team else TeamIndex([fixture.home, fixture.away]).nearest(pick)
            cause = f"{quoted(pick)} is neither {fixture.home} nor {fixture.away}."
            raise BadCell(cause + cells.suggestion(nearest), "pick")
        if side not in self.season.outcomes:
            raise BadCell("A draw cannot be picked in this season.", "pick")
        return match, Outcome(Outcome.AWAY - side) if match.flipped else side

    @property
    def strays(self) -> list[Fixture]:
        """Games that rows have named, but that are not in their week."""
        return [fixture for fixture in self.fixtures.values() if fixture.pk is None]

    def stray_notes(self, kept: str) -> list[str]:
        return [
            f"{fixture.week} has no game between {fixture.home} and {fixture.away}. "
            f"Its {kept} are kept on a postponed fixture, which is not scored."
            for fixture in self.strays
        ]

    def settle(self) -> None:
        """Inside `changing`: check that every match still holds, and save the strays."""
        stored = self.season.fixtures.values_list("week", "home", "away", "pk")
        if set(stored) != {(*key, game.pk) for key, game in self.fixtures.items() if game.pk}:
            raise Refusal("The season's games changed during the import. Import the file again.")
        for fixture in self.strays:
            fixture.status = Fixture.Status.POSTPONED
            fixture.kickoff = fixture.week.fixtures.earliest("kickoff").kickoff
            fixture.save()


def game_key(fixture: Fixture) -> GameKey:
    """Identifies a fixture even before it is saved."""
    return fixture.week_id, fixture.home_id, fixture.away_id
