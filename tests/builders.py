"""Small seasons, and people who fill in the form through its real address."""

import re
from datetime import timedelta

from django.test import Client
from django.utils import timezone

from crowdsurvey.accounts.models import User
from crowdsurvey.celery import app
from crowdsurvey.operations import tasks
from crowdsurvey.operations.models import Pulse
from crowdsurvey.seasons.creation import create_season
from crowdsurvey.seasons.models import Fixture, Outcome, Season
from crowdsurvey.seasons.schedule import changing

HOME, DRAW, AWAY = Outcome


def make_season(slug="cup", games=3, weeks=1, league="other", **settings):
    """Weeks of games an hour apart. The first week is open, and kicks off in a day."""
    season = create_season(Season(slug=slug, league=league, **settings), "test")
    start = timezone.now().replace(second=0, microsecond=0) + timedelta(days=1)
    with changing(season):
        teams = [season.teams.create(name=f"Team {letter}") for letter in "ABCDEFGHIJKLMNOP"]
        for number in range(weeks):
            week = season.weeks.create(name=str(number + 1))
            for game in range(games):
                kickoff = start + timedelta(weeks=number, hours=game)
                home, away = teams[2 * game], teams[2 * game + 1]
                Fixture.objects.create(week=week, home=home, away=away, kickoff=kickoff)
    return season


def sweep():
    """What beat and the worker would do over the next moments, at this time on the clock."""
    app.set_default()
    Pulse.objects.filter(name=Pulse.SWEEP).delete()
    tasks.sweep.delay()
    tasks.sweep.delay()


def member(season, role, email=None):
    user = User.objects.create_user(email or f"{role}@example.org", None)
    season.memberships.create(user=user, role=role)
    client = Client()
    client.force_login(user)
    return client


def hidden_fields(response):
    return dict(re.findall(r'type="hidden" name="([^"]+)" value="([^"]*)"', response.text))


def enter_result(admin, fixture, **typed):
    """Send a week's page back as it was shown, but for what is typed beside one game."""
    url = fixture.week.get_absolute_url()
    page = admin.get(url)
    data = {}
    for form in page.context["forms"]:
        for field in form:
            shown = "" if field.value() is None else field.value()
            data[field.html_name] = data[field.html_initial_name] = shown
    data |= {f"{fixture.pk}-{name}": value for name, value in typed.items()}
    return admin.post(url, data, follow=True)


class Person:
    def __init__(self, season, query=None, **client):
        self.season, self.url = season, f"/s/{season.slug}/"
        self.client = Client(enforce_csrf_checks=True, **client)
        self.page = self.client.get(self.url, query, follow=True)

    @property
    def step(self):
        return hidden_fields(self.page).get("step")

    @property
    def fixture(self):
        return int(hidden_fields(self.page)["fixture"])

    def reload(self):
        self.page = self.client.get(self.url)
        return self.page

    def follow(self, link):
        self.page = self.client.get(link, follow=True)
        return self

    @property
    def token(self):
        return {"csrfmiddlewaretoken": self.client.cookies["csrftoken"].value}

    def send(self, page=None, **values):
        self.page = self.client.post(self.url, hidden_fields(page or self.page) | values)
        return self.page

    def begin(self, knowledge=5, **about):
        if self.step == "consent":
            self.send()
        self.send(knowledge=knowledge, **about)
        return self

    def answer(self, pick=HOME, confidence=3, page=None, **shares):
        shares = shares or {"agreement": 60}
        return self.send(page, pick=int(pick), confidence=confidence, **shares)

    def finish(self, *answer, **values):
        while self.step == "game":
            assert self.answer(*answer, **values).status_code == 200
        return self
