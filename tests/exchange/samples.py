"""Small made-up files, and what the database holds after importing them."""

from crowdsurvey.seasons.models import Fixture
from crowdsurvey.survey.models import Answer, Ballot

NFL = """week,kickoff,home,away,home_score,away_score
1,2023-09-10 13:00,Bills,Jets,21,12
1,2023-09-10 16:25,Bears,Lions,,
2,2023-09-17 13:00,Jets,Bears,,
2,2023-09-17 13:00,Lions,Bills,,
"""
CLUBS = """week,kickoff,home,away,home_score,away_score,home_odds
1,2023-08-13 15:00,Atlético,São Paulo,2,1,1.85
1,2023-08-14 19:45,Bayern München,Leeds,,,2.5
"""
ANSWERS = "participant,week,home,away,pick,confidence,agreement,knowledge\n"


def games():
    return [
        (game.week.name, f"{game.kickoff:%Y-%m-%d %H:%M}", str(game), game.result)
        for game in Fixture.objects.order_by("week__name", "kickoff", "pk")
    ]


def answers():
    rows = Answer.objects.filter(ballot__in=Ballot.objects.all())
    found = [
        (
            answer.ballot.participant.imported_id,
            answer.fixture.side(answer.pick).split()[-1],
            answer.confidence,
            answer.agreement,
            answer.ballot.knowledge,
        )
        for answer in rows
    ]
    return sorted(found, key=lambda row: (*row[:2], row[2] or 0))
