from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from django.db import connection
from django.utils import timezone

from crowdsurvey.forecasts.models import Forecast
from crowdsurvey.forecasts.refresh import refresh
from crowdsurvey.seasons.schedule import changing
from crowdsurvey.survey.models import Answer
from tests.builders import Person, make_season
from tests.installation import eventually


def test_answers_racing_the_closing_are_either_counted_or_refused(transactional_db):
    season = make_season(games=8)
    people = [Person(season).begin() for _ in range(40)]

    def answer_until_refused(person):
        acknowledged = 0
        try:
            while person.step == "game" and person.answer().status_code == 200:
                acknowledged += 1
        finally:
            connection.close()
        return acknowledged

    with ThreadPoolExecutor(6) as pool:
        counts = pool.map(answer_until_refused, people)
        eventually(Answer.objects.exists)
        with changing(season):
            season.weeks.update(chosen_closing=timezone.now() - timedelta(microseconds=1))
        refresh(season)
        acknowledged = sum(counts)

    counted = Forecast.objects.filter(forecaster__method="majority", forecaster__crowd__slug="all")
    assert 0 < acknowledged == Answer.objects.count() == sum(each.size for each in counted)


def test_a_closing_holds_at_once_in_a_process_that_has_not_heard_of_it(db):
    season = make_season()
    person = Person(season).begin()
    with changing(season):
        season.weeks.update(chosen_closing=timezone.now() - timedelta(microseconds=1))

    assert person.answer().status_code == 409
    assert not Answer.objects.exists()
