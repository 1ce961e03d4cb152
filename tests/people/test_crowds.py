from datetime import timedelta

import pytest
from django.utils import timezone

from crowdsurvey.forecasts.models import Forecast, Plan
from crowdsurvey.survey.crowds import MOST_CROWDS
from tests.builders import Person, make_season, member, sweep

URL = "/seasons/cup/people/crowds/"


def sizes(season, time_machine, slug):
    """How many people each game's majority was made from, once all have closed."""
    time_machine.move_to(season.weeks.get().closes_at + timedelta(hours=1))
    sweep()
    found = Forecast.objects.filter(forecaster__method="majority", forecaster__crowd__slug=slug)
    return list(found.order_by("fixture__kickoff").values_list("size", flat=True))


@pytest.mark.parametrize(
    ("rule", "words", "size"),
    [
        ({"max_knowledge": 3}, "People who rated themselves at most moderately knowledgeable.", 2),
        ({"min_knowledge": 3, "max_knowledge": 4}, "from moderately knowledgeable to very", 2),
        ({"max_age": "25–34"}, "People who are aged 18 to 34.", 1),
        ({"min_age": "35–44"}, "People who are aged 35 or over.", 2),
        ({"min_age": "35–44", "gender": "woman"}, "or over and gave their gender as “woman”.", 1),
    ],
)
def test_a_crowd_holds_the_people_that_its_words_describe(db, time_machine, rule, words, size):
    season = make_season(games=1)
    Person(season).begin(5, age_range="18–24", gender="woman").finish()
    Person(season).begin(4, age_range="35–44", gender="woman").finish()
    Person(season).begin(3, age_range="65+", gender="man").finish()
    Person(season).begin(1).finish()
    page = member(season, "researcher").post(URL, {"name": "Mine", **rule}, follow=True).text
    assert words in page
    assert f"{size} of 4 ballots" in page.partition(words)[2]
    assert sizes(season, time_machine, "mine") == [size]


@pytest.mark.parametrize(("closing", "expected"), [("week", [1] * 6), ("game", [3] * 4 + [1] * 2)])
def test_careless_ballots_are_left_out_by_what_had_closed(admin, time_machine, closing, expected):
    time_machine.move_to(timezone.now(), tick=False)
    season = make_season(games=6, closing=closing)
    admin.post(URL, {"name": "Careful", "without_speeders": "on", "without_straight_liners": "on"})
    for seconds, step in ((9, 7), (1, 7), (9, 0)):
        person = Person(season).begin()
        for game in range(6):
            time_machine.shift(timedelta(seconds=seconds))
            person.answer(agreement=50 + step * game)
    assert sizes(season, time_machine, "careful") == expected
    page = admin.get(URL).text
    assert "1 of 3 ballots" in page.partition("leaving out speeders and straight-liners.")[2]


@pytest.mark.parametrize(
    ("rule", "complaint"),
    [
        ({"min_knowledge": 4, "max_knowledge": 2}, "below the lowest rating"),
        ({"min_age": "65+", "max_age": "18–24"}, "below the youngest range"),
        ({"min_age": "7"}, "Select a valid choice"),
        ({}, "“Everyone” already has that rule"),
        ({"name": "All", "min_knowledge": 2}, "already has a crowd of that name"),
    ],
)
def test_a_senseless_crowd_is_refused_with_the_reason(admin, rule, complaint):
    season = make_season()
    assert complaint in admin.post(URL, {"name": "Mine"} | rule).text
    assert season.crowds.count() == 2


def test_the_number_of_crowds_is_limited(admin):
    season = make_season()
    for number in range(MOST_CROWDS - 2):
        season.crowds.create(slug=f"c{number}", name=f"C{number}", min_quiz_score=number)
    assert "Delete one first" in admin.post(URL, {"name": "More", "gender": "man"}).text
    assert season.crowds.count() == MOST_CROWDS


def test_a_crowd_can_be_deleted_unless_the_plan_names_it(admin):
    season = make_season()
    planned, spare = (season.crowds.create(slug=name, name=name) for name in ("planned", "spare"))
    Plan.objects.create(season=season, method="majority", crowd=planned, rival="elo")
    admin.post(f"{URL}{spare.pk}/delete/")
    page = admin.post(f"{URL}{planned.pk}/delete/", follow=True)
    assert "The frozen plan names the crowd “planned”" in page.text
    assert [crowd.slug for crowd in season.crowds.all()] == ["extremely", "all", "planned"]


def test_crowds_are_counted_a_week_at_a_time(admin, time_machine):
    season = make_season(weeks=2)
    second = season.weeks.last()
    Person(season).begin(5)
    Person(season).begin(1)
    time_machine.move_to(second.opens_at)
    Person(season).begin(1)
    assert "1 of 2 ballots in Week 1" in admin.get(URL).text
    assert "0 of 1 ballot in Week 2" in admin.get(URL, {"week": second.pk}).text
