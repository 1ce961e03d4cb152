"""A study small enough to check on paper, and ways to read its analysis."""

from datetime import timedelta

from django.utils import timezone

from crowdsurvey.forecasts.refresh import refresh
from crowdsurvey.seasons.schedule import changing
from crowdsurvey.survey.models import Answer, Ballot
from tests.builders import AWAY, DRAW, HOME, make_season

# Knowledge, then a pick, a confidence and an agreement for each of a week's two games.
PEOPLE = {
    "ann": (5, [(HOME, 5, 90), (HOME, 1, 90)]),
    "bob": (5, [(HOME, 5, 80), (HOME, 1, 90)]),
    "cat": (5, [(HOME, 4, 70), (AWAY, 5, 20)]),
    "dan": (1, [(AWAY, 1, 30), (AWAY, 2, 40)]),
}


def small_study(people=PEOPLE, **settings):
    """Two like weeks, in which home wins the first game and away the second, and one still open."""
    season = make_season(games=2, weeks=3, **settings)
    with changing(season):
        participants = {name: season.participants.create(imported_id=name) for name in people}
        for week in season.weeks.all():
            games = list(week.fixtures.all())
            for name, (knowledge, answers) in people.items():
                ballot = Ballot.objects.create(
                    participant=participants[name], week=week, knowledge=knowledge
                )
                for game, (pick, confidence, agreement) in zip(games, answers, strict=True):
                    Answer.objects.create(
                        ballot=ballot,
                        fixture=game,
                        pick=pick,
                        confidence=confidence,
                        **_shares(season, pick, agreement),
                    )
            if week.name != "3":
                for game, home_score in zip(games, (2, 0), strict=True):
                    game.kickoff = timezone.now() - timedelta(weeks=3 - int(week.name))
                    game.status, game.home_score, game.away_score = "final", home_score, 1
                    game.save()
        season.weeks.update(needs_aggregating=True)
    refresh(season)
    return season


def _shares(season, pick, agreement):
    if season.outcome_count == 2 or agreement is None:
        return {"agreement": agreement}
    names = {HOME: "expect_home", DRAW: "expect_draw", AWAY: "expect_away"}
    return dict.fromkeys(names.values(), (100 - agreement) / 2) | {names[pick]: agreement}


def tables(client, figure, season="cup", **query):
    """A figure's tables by title, each as rows of text."""
    page = client.get(f"/seasons/{season}/analysis/{figure}/", query)
    assert page.status_code == 200
    return {
        table.title: [[str(cell) for cell in row] for row in table.rows]
        for table in page.context["content"].tables
    }
