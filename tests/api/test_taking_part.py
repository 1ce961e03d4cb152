import re
from datetime import timedelta

import pytest

from crowdsurvey.survey.models import Answer, Ballot, Participant
from tests.api.calling import ANSWER, STUDY, Program, newcomer
from tests.builders import Person, enter_result, make_season

pytestmark = pytest.mark.django_db
anybody = Program(base=STUDY)


def test_a_program_answers_in_the_stored_order_and_reads_its_picks(admin, time_machine):
    season = make_season(games=8)
    season.fixtures.update(home_odds=1.5, away_odds=2.5)
    week = season.weeks.get()
    assert [each["id"] for each in anybody.ok("get")["open_weeks"]] == [week.pk]
    assert anybody.refusal("post", "participants/", consent=False) == (400, "invalid")
    me = newcomer()
    games = me.start(week, 4)["games"]
    assert me.start(week, 1)["games"] == games
    assert Ballot.objects.values_list("knowledge", "order").get() == (4, [g["id"] for g in games])
    assert set(games[0]) == {"id", "home", "away", "neutral", "kickoff", "closes_at"}
    assert me.finish(week, pick="away")["games"] == []
    assert Ballot.objects.get().finished_at
    newcomer().finish(week)

    time_machine.move_to(week.closes_at + timedelta(hours=4))
    enter_result(admin, week.fixtures.first(), home_score=0, away_score=3)
    picks = me.all("picks/")
    assert [pick["pick"] for pick in picks] == ["away"] * 8
    assert [(p["away"], p["right"]) for p in picks if p["right"] is not None] == [("Team B", True)]


@pytest.mark.parametrize(("protocol", "status", "kept"), [("paper", 409, 3), ("relaxed", 200, 5)])
def test_the_protocol_and_the_deadline_hold(protocol, status, kept, time_machine):
    week, me = make_season(protocol=protocol).weeks.get(), newcomer()
    first, second, _ = (f"games/{game['id']}/answer/" for game in me.start(week)["games"])
    assert me.ok("put", first, **ANSWER) == me.ok("put", first, **ANSWER)
    assert me.call("put", first, **ANSWER | {"confidence": 5}).status_code == status

    time_machine.move_to(week.closes_at)
    assert me.refusal("put", second, **ANSWER) == (409, "closed")
    me.ok("put", first, **ANSWER | {"confidence": kept})
    assert me.refusal("put", first, **ANSWER | {"confidence": 1}) == (409, "first_stands")
    assert Answer.objects.get().confidence == kept
    assert anybody.refusal("post", "participants/", consent=True) == (409, "closed")


@pytest.mark.parametrize(
    ("league", "change", "words"),
    [
        ("other", {"pick": "draw"}, "pick: Choose who will win."),
        ("other", {"agreement": 0.6}, "agreement"),
        ("other", {"expect_home": 50}, "expect_home: Does not apply"),
        ("football", {"expect_home": 50, "expect_draw": 30, "expect_away": 30}, "add up to 100"),
    ],
)
def test_a_bad_answer_is_refused_with_its_cause(league, change, words):
    week, me = make_season(league=league).weeks.get(), newcomer()
    path = f"games/{me.start(week)['games'][0]['id']}/answer/"
    assert words in me.call("put", path, **ANSWER | change).json()["detail"]
    assert not Answer.objects.exists()


def test_three_outcomes_take_a_draw_and_three_shares():
    week, me = make_season(league="football").weeks.get(), newcomer()
    answer = {
        "pick": "draw",
        "confidence": 2,
        "expect_home": 50,
        "expect_draw": 30,
        "expect_away": 20,
    }
    me.ok("put", f"games/{me.start(week)['games'][0]['id']}/answer/", **answer)
    assert answer.items() <= me.all("picks/")[0].items()


def test_the_quiz_comes_first_and_its_first_attempt_stands():
    season = make_season(quiz=[{"text": "?", "options": ["a", "b"], "right": 1}])
    week, me = season.weeks.get(), newcomer()
    ballot, quiz = me.start(week), f"weeks/{week.pk}/quiz/"
    assert (ballot["games"], set(ballot["quiz"][0])) == ([], {"text", "options"})
    game = f"games/{week.fixtures.first().pk}/answer/"
    assert me.refusal("put", game, **ANSWER) == (409, "quiz_first")
    assert me.refusal("put", quiz, options=[2]) == (400, "invalid")
    assert len(me.ok("put", quiz, options=[0])["games"]) == 3
    me.ok("put", quiz, options=[1])
    assert Ballot.objects.get().quiz_score == 0


def test_the_quota_and_fresh_people_hold(time_machine):
    first, second = make_season(weeks=2, weekly_quota=1, fresh_people=True).weeks.all()
    early, late = newcomer(), newcomer()
    assert early.refusal("put", f"weeks/{second.pk}/ballot/", knowledge=3) == (409, "closed")
    early.start(first)
    assert late.refusal("put", f"weeks/{first.pk}/ballot/", knowledge=3) == (409, "not_admitted")
    assert anybody.refusal("post", "participants/", consent=True) == (409, "not_admitted")
    time_machine.move_to(second.opens_at)
    assert "different people" in early.call("put", f"weeks/{second.pk}/ballot/", knowledge=3).text
    assert late.start(second)["games"]


def test_the_form_and_the_api_share_one_limit_on_newcomers():
    Person(make_season(hourly_limit=2)).begin()
    newcomer()
    refused = anybody.call("post", "participants/", consent=True)
    assert (refused.status_code, refused["Retry-After"]) == (429, "3600")
    assert Participant.objects.count() == 2


@pytest.mark.parametrize("way_in", ["panel", "prolific", "connect"])
def test_a_program_cannot_bypass_the_way_in(way_in):
    make_season(way_in=way_in)
    assert anybody.refusal("post", "participants/", consent=True) == (403, "way_in")
    assert anybody.client.post("/s/cup/me/tokens/", {"name": "x"}).status_code in (302, 403)
    assert not Participant.objects.exists()


def test_somebody_recruited_makes_a_token_consents_and_loses_it_on_erasure():
    season = make_season(way_in="prolific", completion="DONE")
    person, week = Person(season, {"PROLIFIC_PID": "abc"}), season.weeks.get()
    assert "/s/cup/me/tokens/" in person.client.get("/s/cup/me/settings/").text
    page = person.client.post("/s/cup/me/tokens/", {"name": "phone", **person.token})
    me = Program(re.search(r"cs_\w+", page.text)[0], STUDY)
    assert me.refusal("put", f"weeks/{week.pk}/ballot/", knowledge=3) == (409, "no_consent")
    me.ok("put", "consent/", consent=True)
    assert me.start(week)["completion"] == {}
    assert me.finish(week)["completion"]["code"] == "DONE"
    person.client.post("/s/cup/me/erase/", person.token)
    assert me.refusal("get", "picks/") == (401, "bad_token")
