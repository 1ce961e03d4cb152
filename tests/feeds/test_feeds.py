import time
from datetime import timedelta
from ipaddress import ip_address

import pytest
from django.utils import timezone

from crowdsurvey.feeds import download
from crowdsurvey.feeds.models import Feed
from crowdsurvey.seasons.creation import create_season
from crowdsurvey.seasons.models import Season
from tests.builders import enter_result, sweep

PAGE = "/seasons/cup/settings/feed/"
HEADER = "week,kickoff,home,away,home_score,away_score\n"
PLAYED = "1,2031-03-01T15:00Z,Reds,Blues,{}\n"
COMING = "2,2031-03-08T{}Z,Blues,Reds,,\n"


@pytest.fixture
def later(time_machine):
    time_machine.move_to("2031-03-02T12:00Z")

    def later(minutes=16):
        time_machine.move_to(timezone.now() + timedelta(minutes=minutes))
        sweep()

    return later


@pytest.fixture
def season(later, admin):
    return create_season(Season(slug="cup", league="football"), "test")


@pytest.fixture
def connected(season, admin, web):
    web.files["/games.csv"] = HEADER + PLAYED.format("1,0") + COMING.format("15:00")
    admin.post(admin.post(PAGE, {"url": f"{web.url}/games.csv"}).url, {"confirm": ""})
    return season


def test_nothing_is_saved_or_polled_until_the_preview_is_confirmed(season, admin, web, later):
    web.files["/games.csv"] = HEADER + COMING.format("15:00")
    assert (
        "Blues v Reds: added" in admin.post(PAGE, {"url": f"{web.url}/games.csv"}, follow=True).text
    )
    later()
    assert (season.fixtures.count(), len(web.requests)) == (0, 1)


def test_the_worker_follows_moved_kickoffs_and_results(connected, web, later):
    web.files["/games.csv"] = HEADER + PLAYED.format("1,1") + COMING.format("12:30")
    later()
    played, coming = connected.fixtures.all()
    assert (played.result, f"{coming.closes_at:%H:%M}") == ("1–1", "12:30")
    assert connected.changes.first().actor == "the feed from 127.0.0.1"


def test_a_feed_never_overwrites_an_admins_correction(connected, admin, later):
    enter_result(admin, connected.fixtures.first(), away_score=3)
    later()
    assert connected.fixtures.first().result == "1–3"
    assert "as an admin set it" in admin.get(PAGE).text


def slow(reply):
    reply.send_response(200)
    reply.end_headers()
    for _ in range(40):
        reply.wfile.write(b"x")
        time.sleep(0.05)


def redirect_to(location):
    def answer(reply):
        reply.send_response(302)
        reply.send_header("Location", location)
        reply.end_headers()

    return answer


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "answered 404"),
        ("<html>Down for maintenance</html>", "no header row"),
        (HEADER + COMING.format("12:30") + PLAYED.format("one,0"), "Row 3, column home_score"),
        ("x" * 5000, "at most"),
        (slow, "within 0.5 seconds"),
        (redirect_to("/games.csv"), "redirects more than"),
        (redirect_to("ftp://127.0.0.1/games.csv"), "must start with https://"),
    ],
    ids=["gone", "not a table", "bad row", "large", "slow", "loop", "not the web"],
)
def test_a_broken_feed_changes_nothing_and_shows(
    connected, admin, web, later, monkeypatch, content, cause
):
    monkeypatch.setattr(download, "SECONDS", 0.5 if content is slow else 20)
    monkeypatch.setattr(download, "MOST_BYTES", 4000)
    before = list(connected.fixtures.values())
    web.files["/games.csv"] = content
    later()
    assert list(connected.fixtures.values()) == before
    assert cause in admin.get("/seasons/cup/").text


def test_a_broken_feed_is_tried_less_often_mailed_about_once_and_recovers(
    connected, web, later, smtp
):
    good = web.files.pop("/games.csv")
    web.requests.clear()
    for _ in range(4 * 14):
        later(15.01)
    assert len(web.requests) == 7
    assert smtp.subjects("owner@example.org") == ["cup needs your attention"]
    web.files["/games.csv"] = good
    later(4 * 60)
    assert Feed.objects.values_list("failures", "error").get() == (0, "")


def test_a_redirect_is_followed(connected, web):
    web.files["/moved"] = redirect_to("games.csv")
    assert download.download(f"{web.url}/moved").startswith(b"week")


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_a_private_address_is_refused_before_anything_is_sent(season, admin, web, settings, host):
    settings.ALLOW_PRIVATE_FEEDS = False
    page = admin.post(PAGE, {"url": f"http://{host}:{web.server_port}/games.csv"})
    assert "is a private address" in page.text
    assert web.requests == []


def test_which_addresses_are_private():
    """The rule alone: nothing here opens a connection."""
    private = "0.0.0.0 10.1.2.3 100.64.0.1 169.254.1.1 172.16.0.1 192.168.1.1 224.0.0.1 :: ::1"
    private += " fd00::1 fe80::1 fec0::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:a00:1::"
    public = "11.1.2.3 2600::1 ::ffff:11.1.2.3 64:ff9b::b01:203"
    everything = f"{private} {public}".split()
    assert [text for text in everything if download.is_public(ip_address(text))] == public.split()


def test_an_admins_kickoff_stays_until_the_feed_has_news(connected, admin, web, later):
    url = f"/seasons/cup/games/{connected.fixtures.last().pk}/edit/"
    admin.post(url, {"kickoff": "2031-03-08T11:00"})
    later()
    assert connected.fixtures.last().kickoff.hour == 11
    web.files["/games.csv"] = HEADER + COMING.format("12:30")
    later()
    assert connected.fixtures.last().kickoff.hour == 12


def test_a_game_that_an_admin_moved_is_still_asked_while_the_feed_lags(connected, admin, later):
    week = connected.weeks.create(name="3")
    url = f"/seasons/cup/games/{connected.fixtures.last().pk}/edit/"
    admin.post(url, {"kickoff": "2031-03-15T15:00", "move_to": week.pk})
    later()
    assert [game.status for game in connected.fixtures.all()] == ["final", "postponed", "scheduled"]
