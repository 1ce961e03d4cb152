from datetime import timedelta

import pytest
from django.apps import apps
from django.core.exceptions import ValidationError
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from crowdsurvey.forecasts.models import Forecast
from crowdsurvey.seasons import quiz
from crowdsurvey.survey.models import Answer, Ballot
from tests.builders import AWAY, HOME, Person, hidden_fields, make_season, sweep

QUIZ = "Points for a touchdown?\n3\n* 6\n\n \nPlayers a side?\n*11\n15\n"


def test_a_relaxed_answer_can_be_changed_until_closing_and_not_after(db, time_machine):
    season = make_season(games=1, protocol="relaxed")
    person = Person(season).begin().finish(HOME, agreement=0)
    change = f"/s/cup/?change={season.fixtures.get().pk}"
    assert change in person.client.get("/s/cup/me/").text
    form = person.follow(change).page
    assert 'name="agreement" value="0"' in form.text
    person.answer(AWAY)
    assert Answer.objects.get().pick == AWAY
    time_machine.move_to(season.weeks.get().closes_at)
    assert "can no longer be changed" in person.answer(HOME, page=form).text
    assert Answer.objects.get().pick == AWAY


def test_the_papers_protocol_offers_no_change(db):
    season = make_season(games=1)
    person = Person(season).begin().finish()
    assert "change=" not in person.client.get("/s/cup/me/").text
    assert person.follow(f"/s/cup/?change={season.fixtures.get().pk}").step is None


def test_the_quiz_comes_before_the_games_once_and_can_define_a_crowd(admin, time_machine):
    season = make_season(games=1, weeks=2, quiz=quiz.parse(QUIZ))
    expert, guesser = Person(season).begin(), Person(season).begin()
    skipping = {"step": "game", "fixture": season.fixtures.first().pk}
    guesser.send(**skipping, pick=0, confidence=1, agreement=1)
    assert (guesser.step, Answer.objects.count()) == ("quiz", 0)
    asked = guesser.page
    guesser.send(quiz0=0, quiz1=0)
    guesser.send(asked, quiz0=1, quiz1=0)
    guesser.finish(HOME)
    expert.send(quiz0=1, quiz1=0)
    expert.finish(AWAY)

    time_machine.move_to(season.weeks.last().opens_at)
    sweep()
    admin.post("/seasons/cup/people/crowds/", {"name": "Quiz aces", "min_quiz_score": 2})
    sweep()
    aces = Forecast.objects.get(forecaster__method="majority", forecaster__crowd__slug="quiz-aces")
    assert (aces.size, aces.p_away) == (1, 1)
    expert.reload()
    assert expert.begin().step == "game"
    assert [ballot.quiz_score for ballot in Ballot.objects.order_by("pk")] == [2, 1, 2]


@pytest.mark.parametrize(
    "text", ["Alone?", "Q?\na\nb", "Q?\n*a\n*b", "Q?\n*\nb", "Q?\n*a\nb\n\n" * 11]
)
def test_a_faulty_quiz_is_refused(text):
    with pytest.raises(ValidationError):
        quiz.parse(text)


@settings(derandomize=True, max_examples=200)
@given(st.text("ab* \n\r", max_size=30))
def test_a_quiz_reads_the_same_after_being_shown_for_editing(text):
    try:
        questions = quiz.parse(f"Q\n*a\nb{text}")
    except ValidationError:
        return
    assert quiz.parse(quiz.as_text(questions)) == questions


def test_the_time_taken_over_each_answer_is_recorded(db, time_machine):
    time_machine.move_to(timezone.now(), tick=False)
    person = Person(make_season()).begin()
    for seconds in (7, 2.5, 40):
        time_machine.shift(timedelta(seconds=seconds))
        person.answer()
    assert [answer.seconds for answer in Answer.objects.order_by("pk")] == [7, 2.5, 40]


def test_the_preview_walks_the_whole_form_and_stores_nothing(admin):
    make_season(games=2, quiz=quiz.parse(QUIZ), way_in="prolific", completion="C0DE")
    before = [model.objects.count() for model in apps.get_models()]
    page, steps = admin.get("/seasons/cup/preview/"), []
    while step := hidden_fields(page).get("step"):
        assert "nothing is stored" in page.text
        steps.append(step)
        page = admin.post("/seasons/cup/preview/", hidden_fields(page))
    assert steps == ["consent", "about", "quiz", "game", "game"]
    assert "data-forward" not in page.text
    assert [model.objects.count() for model in apps.get_models()] == before
