from datetime import timedelta
from ipaddress import ip_network

import pytest
from django.test import Client
from django.utils import timezone

from crowdsurvey.accounts.models import Attempts
from crowdsurvey.survey.models import Answer, Ballot, Contact, Participant
from tests.builders import Person, make_season, sweep

pytestmark = pytest.mark.django_db
PROLIFIC = {"PROLIFIC_PID": "5f1a", "STUDY_ID": "study1", "SESSION_ID": "session1"}
FINISH = "https://app.prolific.com/submissions/complete?cc=C0DE"


@pytest.fixture
def prolific():
    return make_season(weeks=2, way_in="prolific", completion="C0DE")


def next_week(season, time_machine):
    time_machine.move_to(season.weeks.last().opens_at)


def test_the_completion_link_appears_only_when_everything_is_saved(prolific):
    person = Person(prolific, PROLIFIC).begin()
    while person.step == "game":
        assert "C0DE" not in person.page.text
        person.answer()
    assert FINISH in person.page.text
    assert Ballot.objects.values_list("study_id", "session_id").get() == ("study1", "session1")


def test_reopening_the_link_on_another_device_resumes_the_same_ballot(prolific):
    Person(prolific, PROLIFIC).begin().answer()
    assert "Game 2 of 3" in Person(prolific, PROLIFIC).page.text
    assert Participant.objects.count() == 1


def test_a_returning_worker_is_the_same_participant_with_a_new_ballot(prolific, time_machine):
    Person(prolific, PROLIFIC).begin().finish()
    next_week(prolific, time_machine)
    Person(prolific, PROLIFIC | {"SESSION_ID": "session2"}).begin().finish()
    assert [b.session_id for b in Participant.objects.get().ballots.order_by("pk")] == [
        "session1",
        "session2",
    ]


def test_somebody_cut_off_by_the_closing_is_still_sent_back_to_be_paid(prolific, time_machine):
    person = Person(prolific, PROLIFIC).begin()
    person.answer()
    time_machine.move_to(prolific.weeks.first().closes_at)
    assert FINISH in person.answer().text
    assert FINISH in Person(prolific, PROLIFIC).page.text
    latecomer = Person(prolific, {"PROLIFIC_PID": "other"}).page.text
    assert "C0DE" not in latecomer
    assert "return your submission" in latecomer


@pytest.mark.parametrize(
    "query", [{}, {"PROLIFIC_PID": "{{%PROLIFIC_PID%}}"}, {"PROLIFIC_PID": "a,99\nb"}]
)
def test_a_link_without_a_real_id_is_explained_and_stores_nothing(prolific, query):
    assert "does not carry your Prolific id" in Person(prolific, query).page.text
    assert not Participant.objects.exists()


@pytest.mark.parametrize(
    "completion", ["AB12", "https://connect.example.org/project/AB12/complete"]
)
def test_connect_takes_a_code_or_a_link(completion):
    season = make_season(way_in="connect", completion=completion)
    ids = {"participantId": "P1", "assignmentId": "A1", "projectId": "J1"}
    assert completion in Person(season, ids).begin().finish().page.text
    assert Contact.objects.values_list("outside_id", "study_id", "session_id").get() == (
        "P1",
        "J1",
        "A1",
    )


def test_somebody_who_never_consents_is_forgotten(prolific, time_machine):
    Person(prolific, PROLIFIC)
    Person(prolific, {"PROLIFIC_PID": "stays"}).begin()
    time_machine.move_to(timezone.now() + timedelta(days=15))
    sweep()
    assert Contact.objects.get().outside_id == "stays"


def test_fresh_people_take_part_once(time_machine):
    season = make_season(weeks=2, fresh_people=True)
    person = Person(season).begin().finish()
    next_week(season, time_machine)
    assert "you have already helped" in person.reload().text
    assert Person(season).begin().step == "game"


def test_the_quota_turns_people_away_until_a_place_is_abandoned(time_machine):
    season = make_season(weekly_quota=2)
    early = Person(season)
    early.send()
    Person(season).begin().finish()
    Person(season).begin()
    assert "places for this week have been taken" in early.begin().page.text
    time_machine.move_to(timezone.now() + timedelta(minutes=61))
    assert Person(season).begin().step == "game"
    assert Ballot.objects.count() == 3


def test_a_class_of_300_behind_one_address_all_get_in():
    season = make_season(games=1)
    assert all(Person(season).send().status_code == 200 for _ in range(300))


def test_past_the_hourly_limit_only_that_address_waits(time_machine):
    season = make_season(hourly_limit=2)
    inside = Person(season).begin()
    replies = [Person(season).send().status_code for _ in range(2)]
    assert replies == [200, 429]
    assert inside.finish().page.status_code == 200
    assert Person(season, REMOTE_ADDR="127.0.0.2").send().status_code == 200
    time_machine.move_to(timezone.now() + timedelta(hours=1))
    assert Person(season).send().status_code == 200
    assert "127.0" not in str(list(Attempts.objects.values_list()))


@pytest.mark.parametrize(("proxy", "second"), [("10.0.0.1", 429), ("127.0.0.1", 200)])
def test_a_forwarded_address_is_believed_only_from_the_proxy(settings, proxy, second):
    settings.PROXIES = [ip_network(proxy)]
    season = make_season(hourly_limit=1)
    chains = ["192.0.2.1", "192.0.2.2", "192.0.2.9, 192.0.2.1"]
    replies = [Person(season, HTTP_X_FORWARDED_FOR=chain).send().status_code for chain in chains]
    assert replies == [200, second, 429]


class TestPanel:
    @pytest.fixture
    def season(self):
        return make_season(way_in="panel")

    def ask(self, season, email):
        page = Person(season).send(email=email)
        sweep()
        return page

    def test_a_mailed_link_signs_in_on_any_device_even_after_a_scanner_opened_it(
        self, season, smtp
    ):
        self.ask(season, "Fan@Example.org")
        link = smtp.link("fan@example.org")
        Client().get(link)
        Person(season).follow(link).begin().answer()
        assert "Game 2 of 3" in Person(season).follow(link).page.text

    def test_nobody_gets_in_without_a_link(self, season):
        stranger = Person(season)
        stranger.send(step="consent", week=season.weeks.get().pk)
        stranger.send(
            step="game", fixture=season.fixtures.first().pk, pick=0, confidence=1, agreement=1
        )
        assert stranger.step == "email"
        assert (Participant.objects.count(), Answer.objects.count()) == (0, 0)

    def test_an_old_or_altered_link_offers_a_new_one(self, season, smtp, time_machine):
        self.ask(season, "fan@example.org")
        link = smtp.link("fan@example.org")
        assert "has expired" in Person(season).follow(link.replace("/in/", "/in/0")).page.text
        time_machine.move_to(timezone.now() + timedelta(days=15))
        assert "has expired" in Person(season).follow(link).page.text

    def test_an_address_cannot_be_flooded(self, season, smtp):
        for _ in range(6):
            self.ask(season, "fan@example.org")
        assert len(smtp.received) == 3

    def test_a_closed_panel_mails_only_the_invited_and_tells_strangers_nothing(self, admin, smtp):
        season = make_season(way_in="panel", invited_only=True)
        typed = "One Fan <one@example.org>; TWO@example.org, one@example.org,\n"
        for _ in range(2):
            admin.post("/seasons/cup/people/contacts/", {"emails": typed})
        assert (
            "If stranger@example.org was invited" in self.ask(season, "stranger@example.org").text
        )
        assert sorted(mail["To"] for mail in smtp.received) == [
            "one@example.org",
            "two@example.org",
        ]
        assert Person(season).follow(smtp.link("two@example.org")).step == "consent"
