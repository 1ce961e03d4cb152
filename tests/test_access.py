"""Every address against every role. A new address is closed to all but admins until it is listed.

Which API call each kind of token may make is in api/test_roles.py.
"""

from itertools import product

import pytest
from django.db import connection
from django.http import HttpResponse
from django.test import Client
from django.urls import path, reverse
from django.utils import timezone

from crowdsurvey import urls
from crowdsurvey.accounts.models import User
from crowdsurvey.analysis import report_queue
from crowdsurvey.seasons.access import for_admins, for_members
from crowdsurvey.seasons.models import Fixture
from crowdsurvey.survey.models import Answer, Contact
from tests.production.addresses import ask, routes
from tests.production.studies import Study

OURS, THEIRS = "cup", "zanzibar"
ADMINS = {"owner", "admin"}
MEMBERS = ADMINS | {"researcher"}
STAFF = MEMBERS | {"outsider"}
"""The outsider is an admin of the other season, and the stranger takes part in it."""
EVERYBODY = STAFF | {"participant", "stranger", "nobody"}

PAGES = {
    """live ready health login logout password_reset api_docs form standings calendar
    first_owner invitation password_reset_confirm sign_in unsubscribe""": EVERYBODY,
    "my_picks my_data download_my_data erase_me my_tokens": {"participant"},
    "seasons password_change api_tokens": STAFF,
    "new_season": ADMINS | {"outsider"},
    """dashboard share qr_code preview weeks week game game_chart leaderboard week_leaderboard
    race_chart ballots crowds delete_crowd analysis figure figure_chart report exports
    download_export plan seals posts game_posts review_prediction post_authors tournament
    tournament_chart try_sentence""": MEMBERS,
}
AUDIENCES = {name: roles for names, roles in PAGES.items() for name in names.split()}
RESEARCHERS_ONLY_READ = {"week"}


def audience(route, method):
    if route.path.startswith("/api/v1/seasons/<"):
        return ADMINS if route.path.endswith("/log/") else MEMBERS
    if route.path.startswith("/api/v1/studies/"):
        public = route.path.endswith(("<slug:slug>/", "/participants/"))
        return EVERYBODY if public else {"participant"}
    if method != "get" and route.name in RESEARCHERS_ONLY_READ:
        return ADMINS
    by_path = {"/api/v1/schema/": EVERYBODY, "/api/v1/token/": EVERYBODY - {"nobody"}}
    return (by_path | {"/api/v1/seasons/": STAFF}).get(route.path) or AUDIENCES.get(
        route.name, ADMINS
    )


def turned_away(reply):
    sent_back = reply.location.startswith("/account/sign-in/?") or reply.location == f"/s/{OURS}/"
    return reply.status in (401, 403, 404) or sent_back


class Inspection:
    """Each check gives the faults that it finds."""

    def __init__(self, chosen):
        self.routes = chosen
        self.ours, self.theirs = ours, theirs = Study(OURS), Study(THEIRS)
        self.clients = {
            "owner": ours.staff_client(User.objects.create_superuser("owner@example.org", None)),
            "admin": ours.staff_client(ours.admin),
            "researcher": ours.staff_client(ours.researcher),
            "outsider": theirs.staff_client(theirs.admin),
            "participant": ours.participants_client(),
            "stranger": theirs.participants_client(),
            "nobody": Client(),
        }
        theirs.work_it_all_out_again()
        self.work_it_all_out_again()
        self.seen = {
            (role, route, url): ask(self.clients[role], "get", url)
            for route in self.routes
            for url in route.readings(ours)
            for role in EVERYBODY
            if role not in ADMINS or not route.is_costly
        }

    def work_it_all_out_again(self):
        self.ours.work_it_all_out_again()
        if any(route.name == "report" for route in self.routes):
            self.clients["researcher"].post(reverse("report", args=[OURS]))
            report_queue.write(report_queue.waiting().get().pk)

    def differences(self, roles, cause):
        """Whatever the page or file, it cannot show something unless it changes with it."""
        for (role, _, url), before in self.seen.items():
            asking = role in roles and not turned_away(before)
            if asking and ask(self.clients[role], "get", url) != before:
                yield f"{url} shows {cause} to {role}"

    def wrong_admissions(self):
        """Those who may read must find something, or refusing the rest would prove nothing."""
        for route, role in product(self.routes, EVERYBODY):
            read = [reply for key, reply in self.seen.items() if key[:2] == (role, route)]
            # Links send people on, and so does a page for deleting what has answers.
            shows = route.path.startswith("/seasons/") and not route.path.endswith("/delete/")
            found = (200, 405) if shows else (200, 302, 405)
            if role in audience(route, "get") and read and all(r.status not in found for r in read):
                yield f"get {route.path} gives nothing to {role}"
            for method in route.methods:
                if role not in audience(route, method):
                    url = route.urls(self.ours)[0]
                    replies = read if method == "get" else [ask(self.clients[role], method, url)]
                    if any(reply.written or not turned_away(reply) for reply in replies):
                        yield f"{method} {route.path} admits {role}"

    def foreign_things(self):
        """The other season's ids under our season's address."""
        for route in self.routes:
            role = "admin" if "admin" in audience(route, "get") else "participant"
            for url in route.urls(self.theirs, slug=OURS) if route.names_a_thing else []:
                for method in route.methods:
                    body = {"reason": "x"} if url.endswith("/exclusion/") else {}
                    reply = ask(self.clients[role], method, url, **body)
                    harmless = not (
                        reply.written or reply.signs_in or THEIRS.encode() in reply.content
                    )
                    # A link that is not ours may be explained, and a POST just ignored.
                    waved_on = "<token>" in route.path or (method, reply.status) == ("post", 302)
                    if not harmless or not (waved_on or reply.status in (404, 405)):
                        yield f"{method} {route.path} reaches another season"

    def telltale_words(self):
        others = [person.pseudonym for person in self.ours.others]
        unfit = {
            "admin": [THEIRS],
            "researcher": [THEIRS, "identity"],
            "participant": [THEIRS, "identity1", "identity2", *others],
            "nobody": [THEIRS, "identity1", "identity2", *others],
            "outsider": ["identity1", "identity2", *others],
            "stranger": ["identity1", "identity2", *others],
        }
        for (role, _, url), reply in self.seen.items():
            for word in unfit.get(role, []):
                # A page may repeat what its own address said.
                if word.encode() in reply.content and word not in url:
                    yield f"{url} says {word} to {role}"

    def faults(self):
        yield from self.wrong_admissions()
        yield from self.foreign_things()
        yield from self.telltale_words()
        self.ours.change_others_open_answers()
        self.theirs.change_everything()
        self.work_it_all_out_again()
        yield from self.differences(EVERYBODY - {"owner"}, "an open game, or another season,")
        self.ours.swap_others_ballots()
        self.ours.work_it_all_out_again()
        yield from self.differences(EVERYBODY - MEMBERS, "another participant's ballot")


@pytest.fixture(autouse=True)
def _still_clock(db, time_machine):
    time_machine.move_to(timezone.now(), tick=False)


def test_no_address_gives_any_role_more_than_is_its_own():
    every = list(routes())
    assert set(AUDIENCES) <= {route.name for route in every}
    if connection.vendor == "postgresql":  # Fitting and drawing are the same on both databases.
        every = [route for route in every if not route.is_costly and ".svg" not in route.path]
    faults = sorted(Inspection(every).faults())
    assert not faults, "\n".join(faults)


@for_admins
def _share_for_home(request, season):
    return HttpResponse(Answer.objects.filter(fixture__week__season=season, pick=0).count())


@for_admins
def _any_seasons_game(request, season, pk):
    return HttpResponse(Fixture.objects.get(pk=pk))


@for_admins
def _all_seasons_goals(request, season):
    return HttpResponse(
        sum(Fixture.objects.filter(status="final").values_list("home_score", flat=True))
    )


@for_members
def _addresses(request, season):
    return HttpResponse(Contact.objects.filter(season=season).last())


def _somebodys_pick(request, slug):
    answers = Answer.objects.filter(fixture__week__season__slug=slug, fixture__closed=True)
    return HttpResponse(answers.order_by("ballot__participant", "pk").last().pick)


urlpatterns = [
    path("leak/<slug:slug>/tally/", _share_for_home),
    path("leak/<slug:slug>/games/<int:pk>/", _any_seasons_game),
    path("leak/<slug:slug>/goals/", _all_seasons_goals),
    path("leak/<slug:slug>/addresses/", _addresses),
    path("leak/<slug:slug>/pick/", _somebodys_pick),
    *urls.urlpatterns,
]


@pytest.mark.urls(__name__)
def test_each_kind_of_leak_in_a_new_address_is_found():
    leaks = [route for route in routes() if route.path.startswith("/leak/")]
    assert set(Inspection(leaks).faults()) >= {
        "/leak/cup/tally/ shows an open game, or another season, to admin",
        "/leak/cup/goals/ shows an open game, or another season, to admin",
        "get /leak/<slug:slug>/games/<int:pk>/ reaches another season",
        "post /leak/<slug:slug>/addresses/ admits researcher",
        "/leak/cup/addresses/ says identity to researcher",
        "get /leak/<slug:slug>/pick/ admits nobody",
        "/leak/cup/pick/ shows another participant's ballot to participant",
    }
