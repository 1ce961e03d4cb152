"""A simulated NFL season for the demo: finished weeks, one open now, and one to come.

Each game has a true edge for the home side. Everybody hears the same hype, which is a distorted
edge; the more someone knows, the more of the truth they see through it.
"""

from datetime import timedelta

import numpy as np
from django.db import transaction
from django.utils import timezone
from numpy.typing import NDArray

from crowdsurvey.forecasts.models import EXPERT_PREFIX, Forecast, Forecaster
from crowdsurvey.forecasts.refresh import refresh
from crowdsurvey.operations.simulated_posts import simulate_posts
from crowdsurvey.seasons.creation import create_season
from crowdsurvey.seasons.models import Fixture, Outcome, Season, Week
from crowdsurvey.seasons.schedule import changing
from crowdsurvey.survey.models import Answer, Ballot, Participant

FINISHED_WEEKS = 8
PEOPLE = 80
EXPERTS = 12
KNOWLEDGE_SHARES = [0.05, 0.13, 0.28, 0.32, 0.22]
Floats = NDArray[np.float64]


def simulate_season(slug: str, seed: int = 1) -> Season:
    with transaction.atomic():
        season = create_season(
            Season(slug=slug, name="NFL demo", league="nfl", simulated=True, public_standings=True),
            "simulation",
        )
        with changing(season):
            simulation = Simulation(season, np.random.default_rng(seed))
            for number in range(1, FINISHED_WEEKS + 3):
                simulation.add_week(number)
    simulate_posts(season, simulation.edges, simulation.random)
    refresh(season)
    return season


def chance(edge: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-edge)))


class Simulation:
    def __init__(self, season: Season, random: np.random.Generator) -> None:
        self.season, self.random = season, random
        self.edges: dict[Fixture, float] = {}
        self.teams = list(season.teams.all())
        self.strength = random.normal(0, 0.85, len(self.teams))
        for team, known in zip(self.teams, random.normal(self.strength, 0.4), strict=True):
            team.imported_rating = 1505 + 140 * known
            team.save()
        self.people = Participant.objects.bulk_create(
            Participant(season=season, nickname=f"Simulated fan {n}" if n <= 15 else "")
            for n in range(1, PEOPLE + 1)
        )
        self.knowledge = 1 + random.choice(5, PEOPLE, p=KNOWLEDGE_SHARES)
        self.experts = [
            season.forecasters.create(
                kind=Forecaster.Kind.EXPERT, method=f"{EXPERT_PREFIX}Simulated expert {number:02}"
            )
            for number in range(1, EXPERTS + 1)
        ]

    def add_week(self, number: int) -> None:
        random = self.random
        weeks_ahead = number - FINISHED_WEEKS - 1
        week = self.season.weeks.create(name=str(number))
        today = timezone.localtime(timezone=self.season.zone)
        start = today.replace(hour=13, minute=0, second=0, microsecond=0)
        start += timedelta(days=3, weeks=weeks_ahead)
        home, away = random.permutation(len(self.teams)).reshape(2, -1)
        edge = self.strength[home] - self.strength[away] + 0.25
        hype = random.normal(edge, 0.6)
        fixtures = []
        for index, price in enumerate(chance(random.normal(edge, 0.15))):
            fixture = Fixture(
                week=week,
                home=self.teams[home[index]],
                away=self.teams[away[index]],
                kickoff=start + timedelta(hours=3 * (index // 6)),
                home_odds=max(1.01, round(0.96 / price, 2)),
                away_odds=max(1.01, round(0.96 / (1 - price), 2)),
            )
            if weeks_ahead < 0:
                self._play(fixture, chance(edge)[index])
            fixtures.append(fixture)
        Fixture.objects.bulk_create(fixtures)
        if weeks_ahead <= 0:
            self._survey(week, fixtures, edge, hype, PEOPLE if weeks_ahead else PEOPLE // 2)
            self._ask_experts(fixtures, (edge + hype) / 2)
            self.edges |= zip(fixtures, edge.tolist(), strict=True)

    def _play(self, fixture: Fixture, home_chance: float) -> None:
        loser = int(self.random.integers(3, 25))
        scores = [loser + int(self.random.integers(1, 18)), loser]
        home_wins = self.random.random() < home_chance
        fixture.home_score, fixture.away_score = scores if home_wins else scores[::-1]
        fixture.status = Fixture.Status.FINAL

    def _survey(
        self, week: Week, fixtures: list[Fixture], edge: Floats, hype: Floats, people: int
    ) -> None:
        random = self.random
        insight = self.knowledge[:people, None] / 7
        belief = random.normal(insight * edge + (1 - insight) * hype, 1.4 - insight)
        confidence = np.clip(np.round(1.5 + 1.5 * np.abs(belief)), 1, 5)
        for_home = chance(random.normal(0.7 * hype + 0.4 * belief, 0.5))
        agreement = np.round(100 * np.where(belief > 0, for_home, 1 - for_home))
        began = min(fixtures[0].kickoff, timezone.now()) - timedelta(hours=6)
        pace = np.where(np.arange(people) % 27 == 5, 0.3, 2)  # A few people rush.
        spent = random.gamma(5, pace[:, None], belief.shape)
        times = np.cumsum(spent, axis=1)
        ballots = Ballot.objects.bulk_create(
            Ballot(
                participant=person,
                week=week,
                knowledge=knowledge,
                order=[fixture.pk for fixture in fixtures],
                started_at=began,
                games_began_at=began,
                finished_at=began + timedelta(seconds=seconds[-1]),
            )
            for person, knowledge, seconds in zip(self.people, self.knowledge, times, strict=False)
        )
        Answer.objects.bulk_create(
            Answer(
                ballot=ballots[person],
                fixture=fixtures[game],
                pick=Outcome.HOME if belief[person, game] > 0 else Outcome.AWAY,
                confidence=int(confidence[person, game]),
                agreement=float(agreement[person, game]),
                seconds=float(spent[person, game]),
                answered_at=began + timedelta(seconds=float(times[person, game])),
            )
            for person, game in np.ndindex(belief.shape)
        )

    def _ask_experts(self, fixtures: list[Fixture], view: Floats) -> None:
        Forecast.objects.bulk_create(
            Forecast(forecaster=expert, fixture=fixture, p_home=belief > 0, p_away=belief <= 0)
            for expert in self.experts
            for fixture, belief in zip(fixtures, self.random.normal(view, 0.5), strict=True)
        )
