"""A season with one of everything that an address can name, and the people around it."""

import io
from datetime import timedelta

from django.contrib.auth.tokens import default_token_generator
from django.core.cache import cache
from django.test import Client
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode

from crowdsurvey.accounts import first_owner
from crowdsurvey.accounts.models import User
from crowdsurvey.analysis.figures import FIGURES
from crowdsurvey.api import tokens
from crowdsurvey.archive import exports
from crowdsurvey.exchange import uploads
from crowdsurvey.forecasts import plans
from crowdsurvey.forecasts.models import Plan
from crowdsurvey.people import reminders
from crowdsurvey.seasons.schedule import changing
from crowdsurvey.survey import panel
from crowdsurvey.survey.models import Answer, Ballot, Contact
from tests.api.calling import Program
from tests.builders import HOME, make_season, sweep
from tests.posts.methods.posting import say

GAMES = 8


def _last_part(link):
    return link.rstrip("/").rpartition("/")[2]


class Study:
    """Week 1 is over. In week 2, all games but the last have been played, and that one is open.

    Whatever is free text in it holds the season's slug, and whatever says who a participant is
    holds “identity” too.
    """

    def __init__(self, slug):
        self.slug = slug
        self.season = season = make_season(
            slug, GAMES, 2, name=slug, closing="game", protocol="relaxed", public_standings=True
        )
        self.weeks, games = list(season.weeks.all()), list(season.fixtures)
        self.closed_game, self.open_game = games[0], games[-1]
        with changing(season):
            season.weeks.update(chosen_opening=timezone.now() - timedelta(days=30))
            for team in season.teams.all():
                season.teams.filter(pk=team.pk).update(name=f"{team.name} {slug}")
        plan = Plan(method="surprisingly_popular", rival="majority", crowd=season.crowds.last())
        plans.freeze(season, plan, slug)
        self.me, *self.others = [self._participant(number) for number in range(3)]
        with changing(season):
            for game in games[:-1]:
                season.fixtures.filter(pk=game.pk).update(
                    kickoff=game.kickoff - timedelta(days=10),
                    status="final",
                    home_score=game.pk % 3,
                    away_score=3 * (game.pk % 2),
                )
        self.admin, self.researcher = self._member("admin"), self._member("researcher")
        self.things = self._things(season)

    def _participant(self, number):
        season = self.season
        person = season.participants.create(
            consented_at=timezone.now(), nickname="" if number else f"Fan of {self.slug}"
        )
        Contact.objects.create(
            participant=person,
            season=season,
            email=f"identity{number}@{self.slug}.example.org",
            outside_id=f"identity{number}{self.slug}",
        )
        person.program = Program(tokens.issue(person, "own"), f"/api/v1/studies/{self.slug}/")
        for week in self.weeks:
            pick = "away" if number == 1 else "home"
            person.program.finish(week, 5 - number, pick=pick, agreement=50 + number)
        return person

    def _member(self, role):
        user = User.objects.create_user(f"{role}@{self.slug}.example.org", None)
        self.season.memberships.create(user=user, role=role)
        return user

    def _things(self, season):
        """By a part of a route: what may stand for the value in it."""
        slug, games = self.slug, [self.closed_game, self.open_game]
        upload = uploads.receive(season, "ratings", io.BytesIO(b"x"), f"{slug}.csv", slug)
        season.uploads.update(state="done")
        feed = season.feeds.create(
            url=f"http://127.0.0.1/{slug}.csv",
            first_reading=upload,
            due_at=timezone.now() + timedelta(days=1),
        )
        invitation = season.invitations.create(
            email=f"new@{slug}.example.org", expires_at=timezone.now() + timedelta(days=1)
        )
        objects = {
            "weeks": self.weeks,
            "leaderboard": self.weeks,
            "games": games,
            "fixtures": games,
            "teams": [season.teams.first()],
            "staff": [self.researcher.memberships.get()],
            "invitations": [invitation],
            "crowds": [season.crowds.create(slug=slug, name=slug, min_knowledge=4)],
            "contacts": self.others[:1],
            "ballots": self.others[0].ballots.all(),
            "imports": [upload],
            "mappings": [season.mappings.create(name=slug, definition={"from": slug})],
            "feed": [feed],
            "exports": [exports.start(season, kind, slug) for kind in ("zip", "csv")],
            "predictions": [say(season.fixtures.first(), HOME, author=1)],
        }
        return {name: [each.pk for each in found] for name, found in objects.items()} | {
            "in": [_last_part(panel.sign_in_link(season, self.me.pseudonym))],
            "unsubscribe": [reminders._signer().sign(self.me.pseudonym)],
            "invitation": [invitation.token],
            "setup": [_last_part(first_owner.link())],
            "uidb64": [urlsafe_base64_encode(b"%d" % self.researcher.pk)],
            "reset": [default_token_generator.make_token(self.researcher)],
            "slug": [slug],
            "crowd": ["all"],
            "panel": ["both"],
            "figure": [figure.slug for figure in FIGURES],
        }

    def queries(self):
        """A value for each of the API's filters that could single out the open game or a person."""
        return {
            "fixture": self.open_game.pk,
            "week": self.weeks[1].name,
            "participant": self.others[0].pseudonym,
            "crowd": "all",
            "only": "flagged",
        }

    def staff_client(self, user):
        """Like the next, it carries both a browser's cookie and an API token."""
        client = Client(headers={"Authorization": f"Bearer {tokens.issue(user, 'own')}"})
        client.force_login(user)
        return client

    def participants_client(self):
        client = Client(headers={"Authorization": f"Bearer {self.me.program.secret}"})
        client.get(panel.sign_in_link(self.season, self.me.pseudonym))
        return client

    def work_it_all_out_again(self):
        with changing(self.season):
            self.season.weeks.update(needs_aggregating=True)
        sweep()
        for export in self.season.exports.all():
            export.pieces.all().delete()
        self.season.exports.update(state="waiting", attempts=0)
        sweep()
        cache.clear()

    def change_others_open_answers(self):
        """Through the front door. It turns the majority, and ends their runs of like answers."""
        for person in self.others:
            answer = {"pick": "away", "confidence": 5, "agreement": 7}
            person.program.ok("put", f"games/{self.open_game.pk}/answer/", **answer)

    def swap_others_ballots(self):
        """No crowd's figure changes by it, but each of these people's ballots does."""
        first, second = self.others
        theirs = list(first.ballots.values_list("pk", flat=True))
        spare = self.season.participants.create()
        first.ballots.update(participant=spare)
        second.ballots.update(participant=first)
        Ballot.objects.filter(pk__in=theirs).update(participant=second)
        spare.delete()

    def change_everything(self):
        Answer.objects.filter(ballot__week__season=self.season).update(pick=2, agreement=1)
        self.others[1].ballots.all().delete()
        with changing(self.season):
            self.season.fixtures.filter(status="final").update(home_score=9)
        self.work_it_all_out_again()
