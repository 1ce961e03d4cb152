"""Three weeks of a panel season, across the end of American summer time on 2 November 2031."""

from datetime import UTC, datetime, timedelta

from django.test import Client

from crowdsurvey.forecasts.methods import CROWD_METHODS
from crowdsurvey.seasons.models import Season
from tests.builders import AWAY, HOME, Person, enter_result, sweep

HEADER = "season,week,gameday,gametime,home_team,away_team,home_score,away_score\n"
FANS = {"home1@example.org": HOME, "home2@example.org": HOME, "away@example.org": AWAY}


def test_a_season_runs_by_itself(time_machine, django_user_model, db, web, smtp):
    # Week, day, Eastern time and teams; then the score that the feed reports after the game.
    games = {
        "1,2031-10-26,13:00,NE,KC": "24,17",
        "1,2031-10-26,16:25,GB,SEA": "20,20",
        "2,2031-11-02,13:00,KC,GB": "10,31",
        "2,2031-11-02,16:25,MIA,TB": None,
        "3,2031-11-09,13:00,SEA,NE": "27,3",
    }

    def publish(now):
        today = f"{now - timedelta(hours=6):%F}"
        rows = (
            f"2031,{game},{score if game[2:12] < today else ','}\n" for game, score in games.items()
        )
        web.files["/games.csv"] = HEADER + "".join(rows)

    def staff():
        client = Client()
        client.force_login(owner)
        return client

    now = datetime(2031, 10, 21, tzinfo=UTC)
    time_machine.move_to(now)
    publish(now)
    owner = django_user_model.objects.create_superuser("owner@example.org", None)
    admin = staff()
    admin.post("/new-season/", {"name": "NFL", "league": "nfl"})
    preview = admin.post("/seasons/nfl/settings/feed/", {"url": f"{web.url}/games.csv"})
    admin.post(preview.url, {"confirm": ""})
    admin.post("/seasons/nfl/settings/way-in/", {"way_in": "panel", "hourly_limit": 1000})
    admin.post("/seasons/nfl/people/contacts/", {"emails": "\n".join(FANS)})
    admin.post("/seasons/nfl/share/")
    season = Season.objects.get()
    set_up = season.changes.first().pk

    # From here on, people only act on the mail that reaches them.
    read = dict.fromkeys(FANS, 0)
    while now < datetime(2031, 11, 12, tzinfo=UTC):
        now += timedelta(hours=4)
        time_machine.move_to(now)
        if now == datetime(2031, 10, 31, tzinfo=UTC):
            del games["2,2031-11-02,16:25,MIA,TB"]
            games["3,2031-11-09,16:25,MIA,TB"] = "14,21"
        if now == datetime(2031, 11, 5, tzinfo=UTC):
            enter_result(
                staff(), season.fixtures.get(kickoff__day=2, status="final"), home_score=34
            )
        publish(now)
        sweep()
        for email, pick in FANS.items():
            unread, read[email] = smtp.subjects(email)[read[email] :], len(smtp.to(email))
            # The away fan leaves each later week until the last call.
            if unread and not (pick == AWAY and unread[-1].endswith("is open")):
                person = Person(season).follow(smtp.link(email))
                person.begin().finish(pick, agreement=90 if pick == HOME else 20)

    # One o'clock in New York is an hour later by UTC once the clocks have gone back.
    assert [f"{week.closes_at:%d %H:%M}" for week in season.weeks.all()] == [
        "26 17:00",
        "02 18:00",
        "09 18:00",
    ]
    fixtures = [(f.week.key, f.result, f.answers.count()) for f in season.fixtures.all()]
    assert fixtures == [
        (1, "24–17", 3),
        (1, "20–20", 3),
        (2, "34–31", 3),
        (2, "postponed", 2),
        (3, "27–3", 3),
        (3, "14–21", 3),
    ]
    assert smtp.subjects("home1@example.org") == [
        "You are invited to NFL",
        "NFL: Week 2 is open",
        "NFL: Week 3 is open",
    ]
    assert smtp.subjects("away@example.org")[-2:] == [
        "NFL: Week 3 is open",
        "NFL: last call for Week 3",
    ]
    assert "13:00 EST" in smtp.to("home1@example.org")[1].get_content()

    page = staff().get("/seasons/nfl/leaderboard/")
    shown = {
        s.forecaster.method: (s.scores.correct, s.scores.games)
        for s in page.context["board"].standings
        if s.source == "Everyone" and s.forecaster.method in CROWD_METHODS
    }
    assert shown == {
        "majority": (3, 4),
        "confidence_weighted": (3, 4),
        "surprisingly_popular": (1, 4),
    }
    assert "Nothing needs your attention" in staff().get("/seasons/nfl/").text
    by_hand = season.changes.filter(pk__gt=set_up, actor=owner.email)
    assert [change.text[-14:] for change in by_hand] == ["10–31 → 34–31."]
