"""Played seasons whose simulated people pick the right side with a known probability."""

import io
import json

import numpy as np
from django.core.cache import cache
from django.core.management import call_command

from crowdsurvey.forecasts import plans
from crowdsurvey.forecasts.models import Plan
from crowdsurvey.forecasts.refresh import refresh
from crowdsurvey.seasons.schedule import changing
from crowdsurvey.survey.models import Answer, Ballot, Participant
from tests.builders import AWAY, DRAW, HOME, make_season

SCORES = {HOME: (1, 0), DRAW: (1, 1), AWAY: (0, 1)}


def command(name, *options, season="cup", form="json"):
    out = io.StringIO()
    call_command(name, season, *options, f"--format={form}", stdout=out, stderr=io.StringIO())
    if form != "json":
        return out.getvalue()
    return {(row["method"], row["crowd"]): row for row in json.loads(out.getvalue())}


def play(time_machine, people=5, skill=0.7, knowledge=5, plan=None, refreshed=True, **settings):
    cache.clear()
    season, random = make_season(**({"games": 8} | settings)), np.random.default_rng(0)
    if plan:
        method, crowd, rival = plan
        plan = Plan(method=method, crowd=season.crowds.get(slug=crowd), rival=rival)
        plans.freeze(season, plan, "test")
    outcomes = season.outcomes
    shares = {"agreement": 60}
    if len(outcomes) == 3:
        shares = {"expect_home": 40, "expect_draw": 20, "expect_away": 40}
    crowd = Participant.objects.bulk_create(Participant(season=season) for _ in range(people))
    with changing(season):
        for week in season.weeks.all():
            ballots = [Ballot(participant=each, week=week, knowledge=knowledge) for each in crowd]
            Ballot.objects.bulk_create(ballots)
            for place, fixture in enumerate(week.fixtures.order_by("kickoff")):
                won, lost = (outcomes[(place + step) % len(outcomes)] for step in (0, 1))
                picks = np.where(random.random(people) < skill, won, lost).tolist()
                Answer.objects.bulk_create(
                    Answer(ballot=ballot, fixture=fixture, pick=pick, confidence=3, **shares)
                    for ballot, pick in zip(ballots, picks, strict=True)
                )
                fixture.home_score, fixture.away_score = SCORES[won]
                fixture.status, fixture.closed = "final", True
                fixture.save()
        season.weeks.update(needs_aggregating=True)
        time_machine.move_to(fixture.kickoff)
    if refreshed:
        refresh(season)
    season.refresh_from_db()
    return season
