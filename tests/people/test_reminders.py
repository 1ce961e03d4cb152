from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone
from icalendar import Calendar

from crowdsurvey.seasons.schedule import changing
from tests.builders import Person, make_season, sweep
from tests.installation import free_port

KEEN, SLOW = "keen@example.org", "slow@example.org"


@pytest.fixture
def season(db, smtp):
    """Two people joined during the first week; the second has yet to open."""
    season = make_season(games=1, weeks=2, way_in="panel", name="Café cup")
    for email in (KEEN, SLOW, "never-joined@example.org"):
        Person(season).send(email=email)
    sweep()
    for email in (KEEN, SLOW):
        Person(season).follow(smtp.link(email)).begin().finish()
    smtp.received.clear()
    return season


def test_everyone_hears_of_the_opening_and_the_unfinished_of_the_closing_once(
    season, smtp, time_machine
):
    week = season.weeks.last()
    for moment in (week.opens_at, week.opens_at + timedelta(hours=1)):
        time_machine.move_to(moment)
        sweep()
    Person(season).follow(smtp.link(KEEN)).begin().finish()
    for hours in (25, 23, 1, -1):
        time_machine.move_to(week.closes_at - timedelta(hours=hours))
        sweep()
    assert smtp.subjects(KEEN) == ["Café cup: Week 2 is open"]
    assert smtp.subjects(SLOW) == ["Café cup: Week 2 is open", "Café cup: last call for Week 2"]
    assert len(smtp.received) == 3


def test_one_click_unsubscribes_but_a_scanners_visit_does_not(season, smtp, time_machine):
    week = season.weeks.last()
    time_machine.move_to(week.opens_at)
    sweep()
    links = {who: smtp.to(who)[0]["List-Unsubscribe"].strip(" <>") for who in (KEEN, SLOW)}
    assert smtp.to(SLOW)[0]["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    mail_program = Client(enforce_csrf_checks=True)
    mail_program.get(links[KEEN])
    assert mail_program.post(links[SLOW], {"List-Unsubscribe": "One-Click"}).status_code == 200
    time_machine.move_to(week.closes_at - timedelta(hours=1))
    sweep()
    assert (len(smtp.to(KEEN)), len(smtp.to(SLOW))) == (2, 1)


def test_mail_waits_while_the_server_is_down_and_the_overview_says_so(
    season, smtp, settings, time_machine, admin
):
    settings.EMAIL_PORT = free_port()
    time_machine.move_to(season.weeks.last().opens_at)
    sweep()
    assert "Connection refused" in admin.get("/seasons/cup/").text
    settings.EMAIL_PORT = smtp.port
    time_machine.move_to(timezone.now() + timedelta(minutes=1))
    sweep()
    assert sorted(mail["To"] for mail in smtp.received) == [KEEN, SLOW]
    assert "Connection refused" not in admin.get("/seasons/cup/").text


@pytest.mark.parametrize(("reply", "later"), [("550 No such user", 0), ("451 Try later", 1)])
def test_one_refused_address_holds_nobody_else_up(season, smtp, time_machine, reply, later):
    smtp.refusing[SLOW] = reply
    time_machine.move_to(season.weeks.last().opens_at)
    sweep()
    assert len(smtp.to(KEEN)) == 1
    smtp.refusing.clear()
    time_machine.move_to(timezone.now() + timedelta(hours=1))
    sweep()
    assert len(smtp.to(SLOW)) == later


def test_a_seasons_name_cannot_add_a_header(db, smtp):
    Person(make_season(way_in="panel", name="Cup\nBcc: spy@example.org")).send(email=KEEN)
    sweep()
    assert [(mail["To"], mail["Bcc"]) for mail in smtp.received] == [(KEEN, None)]


def test_the_calendar_follows_a_moved_deadline(db, client):
    season = make_season(weeks=2)

    def deadlines():
        events = Calendar.from_ical(client.get("/s/cup/deadlines.ics").content).events
        return {str(event["uid"]): event.start for event in events}

    before = deadlines()
    assert list(before.values()) == [week.closes_at for week in season.weeks.all()]
    earlier = season.weeks.last().closes_at - timedelta(hours=5)
    with changing(season):
        season.weeks.filter(name="2").update(chosen_closing=earlier)
    assert deadlines() == before | {list(before)[1]: earlier}


def test_unsubscribing_after_erasure_says_that_no_more_mail_comes(season, smtp, time_machine):
    time_machine.move_to(season.weeks.last().opens_at)
    sweep()
    person = Person(season).follow(smtp.link(KEEN))
    person.client.post("/s/cup/me/erase/", person.token)
    page = person.follow(smtp.to(KEEN)[0]["List-Unsubscribe"].strip(" <>")).page
    assert "You have left the study" in page.text
