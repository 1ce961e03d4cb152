"""A participant's picks beside the result, the crowd and the experts."""

from dataclasses import dataclass
from statistics import fmean

from django.db.models import Q

from crowdsurvey.forecasts.leaderboard import scored_outcome
from crowdsurvey.forecasts.models import Breakdown, Forecast
from crowdsurvey.forecasts.verdicts import Verdict, judge
from crowdsurvey.seasons.models import Fixture, Season
from crowdsurvey.seasons.timetable import Timetable
from crowdsurvey.survey.crowds import EVERYONE
from crowdsurvey.survey.models import Answer, Participant


@dataclass(frozen=True)
class Line:
    fixture: Fixture
    pick: str
    right: bool | None
    """None while the game is not scored."""
    guess: float | None
    """The percentage of others whom they expected to pick the same."""
    others: int
    """How many others answered; 0 until the game has closed."""
    # The rest is None until the game has closed.
    agreed: float | None
    crowd: Verdict | None
    experts: Verdict | None


@dataclass(frozen=True)
class Record:
    lines: list[Line]

    @property
    def scored(self) -> list[Line]:
        return [line for line in self.lines if line.right is not None]

    @property
    def right(self) -> int:
        return sum(bool(line.right) for line in self.scored)

    @property
    def crowd(self) -> list[float]:
        """The crowd's credit for each of these games that it forecast."""
        return [line.crowd.credit or 0 for line in self.scored if line.crowd]

    @property
    def experts(self) -> list[float]:
        return [line.experts.credit or 0 for line in self.scored if line.experts]

    @property
    def guessing_error(self) -> float | None:
        pairs = [(line.guess, line.agreed) for line in self.lines]
        gaps = [abs(a - b) for a, b in pairs if a is not None and b is not None]
        return fmean(gaps) if gaps else None


def record(timetable: Timetable, participant: Participant) -> Record:
    season = timetable.season
    ballots = participant.ballots.in_bulk()
    answers = Answer.objects.filter(ballot__in=ballots).order_by("fixture__kickoff", "fixture")
    closed = [a.fixture_id for a in answers if timetable.fixtures[a.fixture_id].closed]
    majorities = Forecast.objects.filter(
        Q(forecaster__method="majority", forecaster__crowd__slug=EVERYONE)
        | Q(forecaster__method="media_majority"),
        forecaster__season=season,
        fixture__in=closed,
    ).prefetch_related("forecaster__crowd")
    for forecast in majorities:
        forecast.fixture = timetable.fixtures[forecast.fixture_id]
    said = {
        (each.forecast.fixture_id, each.forecast.forecaster.method): each
        for each in judge(season, list(majorities))
    }
    splits = Breakdown.objects.filter(fixture__in=closed, crowd__slug=EVERYONE)
    picks = {
        pk: [side["picks"] for side in sides]
        for pk, sides in splits.values_list("fixture", "sides")
    }
    lines = []
    for answer in answers:
        fixture = timetable.fixtures[answer.fixture_id]
        side, outcome = season.outcomes.index(answer.pick), scored_outcome(season, fixture)  # type: ignore[arg-type]
        own = 0 if ballots[answer.ballot_id].exclusion else 1
        counts = picks.get(fixture.pk, [])
        others = max(0, sum(counts) - own)
        lines.append(
            Line(
                fixture,
                fixture.side(answer.pick),
                right=None if outcome is None else side == outcome,
                guess=_expected_agreement(season, answer),
                others=others,
                agreed=100 * (counts[side] - own) / others if others else None,
                crowd=said.get((fixture.pk, "majority")),
                experts=said.get((fixture.pk, "media_majority")),
            )
        )
    return Record(lines)


def _expected_agreement(season: Season, answer: Answer) -> float | None:
    if season.outcome_count == 2:
        return answer.agreement
    return (answer.expect_home, answer.expect_draw, answer.expect_away)[answer.pick]
