from datetime import timedelta

import pytest

from crowdsurvey.seasons.models import Fixture
from crowdsurvey.seasons.schedule import changing
from tests.builders import Person, enter_result, make_season

pytestmark = pytest.mark.django_db
DAY = timedelta(days=1)


def closings(season):
    return [fixture.closes_at for fixture in season.fixtures.all()]


def test_a_week_closes_at_its_first_kickoff():
    season = make_season()
    assert closings(season) == [season.fixtures.first().kickoff] * 3


@pytest.mark.parametrize("hours", [-3, 3])
def test_an_admin_can_close_a_week_earlier_but_never_later(hours):
    season = make_season()
    kickoff = season.fixtures.first().kickoff
    with changing(season):
        season.weeks.update(chosen_closing=kickoff + timedelta(hours=hours))
    assert set(closings(season)) == {kickoff + timedelta(hours=min(0, hours))}


def test_postponing_the_first_game_moves_the_closing_to_the_next(admin):
    season = make_season()
    first, second, _ = season.fixtures.all()
    enter_result(admin, first, called_off="postponed")
    assert season.weeks.get().closes_at == second.kickoff
    assert "Game 1 of 2" in Person(season).begin().page.text


def test_a_closed_game_never_reopens_even_if_no_sweep_saw_it_close(time_machine):
    season = make_season(games=1)
    kickoff = season.fixtures.get().kickoff
    time_machine.move_to(kickoff)
    with changing(season):
        season.fixtures.update(kickoff=kickoff + DAY)
    assert season.fixtures.get().closed
    assert "No games are open" in Person(season).page.text


def test_the_next_week_opens_when_the_last_has_been_played():
    season = make_season(weeks=2)
    first, second = season.weeks.all()
    assert second.opens_at == first.fixtures.last().kickoff + season.rules.game_length


def test_a_game_played_months_late_does_not_hold_up_the_next_week():
    season = make_season(weeks=2)
    late = season.weeks.first().fixtures.last()
    with changing(season):
        Fixture.objects.filter(pk=late.pk).update(kickoff=late.kickoff + 90 * DAY)
    second = season.weeks.last()
    assert second.opens_at == second.closes_at - 2 * DAY


def test_named_weeks_are_in_the_order_of_play():
    season = make_season(weeks=2)
    with changing(season):
        season.weeks.filter(name="1").update(name="Semi-finals")
        season.weeks.filter(name="2").update(name="Final")
    assert [week.name for week in season.weeks.all()] == ["Semi-finals", "Final"]


def test_rescheduling_an_old_game_does_not_shut_a_week_that_people_are_answering(time_machine):
    season = make_season(weeks=2)
    time_machine.move_to(season.weeks.last().opens_at)
    person = Person(season).begin()
    with changing(season):
        late = season.weeks.first().fixtures.last()
        Fixture.objects.filter(pk=late.pk).update(kickoff=late.kickoff + 90 * DAY)
    assert person.answer().status_code == 200


def test_of_two_open_weeks_the_more_urgent_is_asked_first(time_machine):
    season = make_season(weeks=2, closing="game")
    first, second = season.weeks.all()
    with changing(season):
        first.fixtures.filter(pk=first.fixtures.last().pk).update(kickoff=second.closes_at + DAY)
    time_machine.move_to(second.closes_at - DAY)
    assert "Week 2" in Person(season).page.text
