"""Somebody is interrupted, and returns to a browser or a season that has changed meanwhile."""

from datetime import timedelta

import pytest

from crowdsurvey.seasons.schedule import changing
from crowdsurvey.survey.models import Answer, Participant
from crowdsurvey.survey.panel import sign_in_link
from tests.builders import AWAY, HOME, Person, hidden_fields, make_season

pytestmark = pytest.mark.django_db
PROLIFIC = {"PROLIFIC_PID": "5f1a", "STUDY_ID": "study1", "SESSION_ID": "session1"}
NEXT_STUDY = PROLIFIC | {"STUDY_ID": "study2", "SESSION_ID": "session2"}


def recruiting(**options):
    return make_season(weeks=2, way_in="prolific", completion="C0DE", **options)


def panelist(season):
    person = Person(season)
    person.send(email="fan@example.org")
    link = sign_in_link(season, Participant.objects.get().pseudonym)
    return person.follow(link), link


def test_after_closing_the_form_says_what_was_saved_and_leads_on(time_machine):
    season = make_season(weeks=2)
    person = Person(season).begin()
    person.answer()
    time_machine.move_to(season.weeks.first().closes_at)
    page = person.reload().text
    for words in ("Week 1 has closed", "1 of 3 games are saved", "See my picks", "Week 2 opens"):
        assert words in page


def test_nobody_is_told_of_earlier_answers_that_they_never_gave(time_machine):
    season = make_season()
    person = Person(season).begin()
    time_machine.move_to(season.weeks.get().closes_at)
    page = person.answer().text
    assert "was not saved" in page
    assert "still count" not in page


def test_a_new_week_says_when_it_closes(time_machine):
    season = make_season(weeks=2)
    person = Person(season).begin()
    week = season.weeks.last()
    time_machine.move_to(week.opens_at)
    assert f'Closes <time datetime="{week.closes_at.isoformat()}"' in person.reload().text


def test_an_answer_kept_from_an_earlier_visit_is_saved_but_undoes_no_change():
    person = Person(make_season(protocol="relaxed")).begin()
    game, kept = person.page, {"pick": int(HOME), "confidence": 3, "agreement": 60, "resent": 1}
    person.send(game, **kept)
    assert Answer.objects.get().pick == HOME
    person.answer(AWAY, page=game)
    person.send(game, **kept)
    assert Answer.objects.get().pick == AWAY


def test_an_old_tab_cannot_answer_for_whoever_has_signed_in_since():
    person = Person(recruiting(), PROLIFIC).begin()
    game, first = person.page, Participant.objects.get().pseudonym
    person.follow("/s/cup/?PROLIFIC_PID=flatmate").begin()
    page = person.send(game, pick=0, confidence=3, agreement=60, owner=first)
    assert "somebody else has signed in" in page.text
    assert not Answer.objects.exists()


@pytest.mark.parametrize("finished", [False, True])
def test_a_new_week_does_not_hide_an_earlier_submissions_way_back(time_machine, finished):
    season = recruiting(fresh_people=finished)
    person = Person(season, PROLIFIC).begin()
    person.answer()
    if finished:
        person.finish()
    time_machine.move_to(season.weeks.last().opens_at)
    assert "C0DE" in Person(season, PROLIFIC).page.text
    newcomer = Person(season, NEXT_STUDY)
    assert "C0DE" not in newcomer.page.text
    assert newcomer.step == (None if finished else "about")


def test_last_weeks_ballot_earns_no_code_for_a_study_whose_week_is_not_open(time_machine):
    season = recruiting()
    Person(season, PROLIFIC).begin().finish()
    time_machine.move_to(season.weeks.first().closes_at)
    page = Person(season, NEXT_STUDY).page.text
    assert "return your submission" in page
    assert "C0DE" not in page


@pytest.mark.parametrize("way_in", ["prolific", "panel"])
def test_a_browser_that_refuses_the_cookie_of_a_link_is_told_so(client, way_in):
    season = make_season(way_in=way_in)
    link = panelist(season)[1] if way_in == "panel" else "/s/cup/?PROLIFIC_PID=5f1a"
    onward = client.get(link).url
    assert "Allow cookies" not in client.get(onward).text
    client.cookies.clear()
    page = client.get(onward).text
    assert "Allow cookies" in page
    assert "does not carry" not in page


@pytest.mark.parametrize("lost", [["participant"], ["participant", "csrftoken"]])
def test_an_answer_sent_without_its_cookies_is_not_dropped_in_silence(lost):
    person = Person(make_season()).begin()
    for name in lost:
        del person.client.cookies[name]
    page = person.answer().text
    assert "That was not saved" in page
    assert "Allow" in page


def test_an_expired_link_still_leads_in_where_its_owner_is_signed_in(time_machine):
    season = make_season(way_in="panel", weeks=4)
    person, link = panelist(season)
    person.begin()
    time_machine.move_to(season.weeks.last().opens_at + timedelta(hours=1))
    assert Person(season).follow(link).step == "email"
    assert person.follow(link).step == "about"


def test_a_new_link_can_be_asked_for_where_somebody_is_signed_in():
    person, _ = panelist(make_season(way_in="panel"))
    assert hidden_fields(person.follow("/s/cup/in/cut-short/").page)["step"] == "email"
    assert "on its way to other@example.org" in person.send(email="other@example.org").text


def test_the_way_to_withdraw_is_shown_half_way_through():
    assert "/s/cup/me/settings/" in Person(make_season()).begin().page.text


def test_with_two_weeks_open_each_study_is_paid_for_a_week_of_its_own():
    season = recruiting()
    with changing(season):
        season.weeks.update(chosen_opening=season.created_at)
        season.weeks.filter(name="2").update(completion="SEC0ND")
    Person(season, PROLIFIC).begin().finish()
    again = Person(season, NEXT_STUDY)
    assert again.step == "about"
    again.send(knowledge=3)
    again.finish()
    assert "SEC0ND" in again.page.text
    assert "C0DE" in Person(season, PROLIFIC).page.text
