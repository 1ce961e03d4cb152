import json
from datetime import timedelta

import pytest
from django.test import Client

from crowdsurvey.seasons.schedule import changing
from crowdsurvey.survey.models import Answer, Ballot, Participant
from tests.builders import AWAY, DRAW, HOME, Person, hidden_fields, make_season


@pytest.fixture
def season(db):
    return make_season()


def test_the_form_asks_for_consent_then_knowledge_then_each_game(season):
    person = Person(season)
    assert (person.step, Participant.objects.count()) == ("consent", 0)
    person.send()
    assert person.step == "about"
    person.send(knowledge=4, age_range="25–34", gender="woman")
    assert "Game 1 of 3" in person.page.text
    person.finish(AWAY, 2, agreement=0)

    assert "3 of 3 games are saved" in person.page.text
    ballot = Ballot.objects.get()
    assert (ballot.knowledge, ballot.participant.age_range) == (4, "25–34")
    assert ballot.finished_at
    stored = ballot.answers.order_by("pk").values_list("fixture", "pick", "confidence", "agreement")
    assert list(stored) == [(fixture, AWAY, 2, 0) for fixture in ballot.order]


def test_nobody_gets_a_ballot_without_consenting(season):
    Person(season).send(step="about", knowledge=5)
    assert not Ballot.objects.exists()


def test_people_get_the_games_in_different_orders(db):
    season = make_season(games=8)
    for _ in range(5):
        Person(season).begin()
    assert len({json.dumps(ballot.order) for ballot in Ballot.objects.all()}) > 1


def test_a_reload_resumes_at_the_same_game(season):
    person = Person(season).begin()
    person.answer()
    second = person.fixture
    person.reload()
    assert (person.fixture, "Game 2 of 3" in person.page.text) == (second, True)


def test_sending_any_step_twice_stores_it_once(season):
    person = Person(season)
    for values in ({}, {"knowledge": 5}, {"pick": 0, "confidence": 3, "agreement": 50}):
        page = person.page
        first, again = person.send(page, **values), person.send(page, **values)
        assert again.status_code == 200
        assert hidden_fields(first).get("fixture") == hidden_fields(again).get("fixture")
    assert [model.objects.count() for model in (Participant, Ballot, Answer)] == [1, 1, 1]


def test_there_is_no_way_back(season):
    person = Person(season).begin()
    first_game = person.page
    person.answer(HOME)
    assert "your earlier answer stands" in person.answer(AWAY, page=first_game).text
    assert Answer.objects.get().pick == HOME


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"agreement": ""}, "whole number from 0 to 100"),
        ({"agreement": "101"}, "whole number from 0 to 100"),
        ({"agreement": "nan"}, "whole number from 0 to 100"),
        ({"confidence": "6"}, "how confident"),
        ({"pick": str(DRAW)}, "who will win"),
    ],
)
def test_a_bad_answer_is_refused_and_what_was_right_is_kept(season, wrong, message):
    person = Person(season).begin()
    asked = person.fixture
    page = person.send(**{"pick": "0", "confidence": "4", "agreement": "70"} | wrong)
    assert (page.status_code, person.fixture) == (400, asked)
    assert message in page.text
    assert " checked" in page.text
    assert not Answer.objects.exists()


def test_an_answer_after_closing_is_refused_kindly_with_no_worker_running(season, time_machine):
    person = Person(season).begin()
    person.answer()
    time_machine.move_to(season.weeks.get().closes_at, tick=False)
    page = person.answer()
    assert page.status_code == 409
    assert "Your earlier answers still count" in page.text
    assert Answer.objects.count() == 1


def test_a_retry_after_closing_confirms_an_answer_that_was_in_time(season, time_machine):
    person = Person(season).begin()
    game = person.page
    person.answer()
    time_machine.move_to(season.weeks.get().closes_at)
    assert "not saved" not in person.answer(page=game).text


def test_with_per_game_closing_only_the_games_under_way_are_skipped(db, time_machine):
    season = make_season(closing="game")
    person = Person(season).begin()
    first = season.fixtures.first()
    time_machine.move_to(first.kickoff)
    person.reload()
    person.finish()
    assert set(Answer.objects.values_list("fixture", flat=True)) == set(
        season.fixtures.exclude(pk=first.pk).values_list("pk", flat=True)
    )


def test_a_game_added_while_the_week_is_open_is_asked_too(season):
    person = Person(season).begin().finish()
    model = season.fixtures.last()
    with changing(season):
        added = model.week.fixtures.create(
            home=model.home, away=season.teams.last(), kickoff=model.kickoff
        )
    person.reload()
    assert person.fixture == added.pk


def test_a_game_of_another_week_or_season_cannot_be_answered(db):
    season, other = make_season(weeks=2), make_season("other")
    person = Person(season).begin()
    for fixture in (season.fixtures.last(), other.fixtures.first()):
        reply = person.send(fixture=fixture.pk, pick=0, confidence=1, agreement=1)
        assert reply.status_code == 409
    assert not Answer.objects.exists()


def test_somebody_who_returns_next_week_rates_their_knowledge_again(db, time_machine):
    person = Person(make_season(weeks=2)).begin(2).finish()
    time_machine.move_to(Ballot.objects.get().week.closes_at + timedelta(days=3))
    assert "age_range" not in person.reload().text
    person.begin(5)
    assert [ballot.knowledge for ballot in Participant.objects.get().ballots.order_by("pk")] == [
        2,
        5,
    ]


def test_three_shares_must_add_up(db):
    person = Person(make_season(league="football")).begin()
    assert person.answer(DRAW, expect_home=50, expect_draw=30, expect_away=30).status_code == 400
    person.answer(DRAW, expect_home=50, expect_draw=30, expect_away=20)
    assert Answer.objects.values_list("pick", "expect_away").get() == (DRAW, 20)


def test_a_forged_cookie_is_a_stranger(season):
    Person(season).begin()
    stranger = Client()
    stranger.cookies["participant"] = Participant.objects.get().pseudonym
    assert hidden_fields(stranger.get("/s/cup/"))["step"] == "consent"


def test_names_and_consent_text_stay_text(db):
    season = make_season(games=1, consent_text="<script>consent")
    with changing(season):
        season.teams.filter(name="Team A").update(name="<script>team")
    person = Person(season)
    assert "&lt;script&gt;consent" in person.page.text
    assert "<script>team" not in person.begin().page.text


def test_age_and_gender_cannot_be_changed_after_the_first_ballot(season):
    person = Person(season)
    about = person.send()
    person.send(knowledge=3, gender="man")
    person.send(about, knowledge=3, gender="woman")
    assert Participant.objects.get().gender == "man"
