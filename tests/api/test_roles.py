"""Every request against every role, read from the URL configuration."""

from django.db import transaction

from crowdsurvey.api import tokens
from tests.api.calling import Program, endpoints, half_played, newcomer, real_id, staff
from tests.builders import make_season

SEASON, STUDY = "/api/v1/seasons/<slug:slug>/", "/api/v1/studies/<slug:slug>/"
PUBLIC = {"/api/v1/schema/", STUDY, f"{STUDY}participants/"}
RESEARCHERS_CHANGE = {f"{SEASON}ballots/<int:pk>/exclusion/", f"{SEASON}exports/"}
STAFF = {"admin", "researcher", "reader", "outsider"}


def expected(role, method, route):
    """The status that turns this role away, or None if it gets in."""
    if route in PUBLIC:
        return 403 if role == "reader" and method != "get" else None
    if role == "nobody":
        return 401
    if route.startswith(STUDY):
        return None if role == "participant" else 403
    if route == "/api/v1/token/":
        return None
    if role not in STAFF:
        return 403
    if role == "outsider":
        return 404 if route.startswith(SEASON) else None
    if method == "get":
        return 403 if role == "researcher" and route == f"{SEASON}log/" else None
    return (
        None if role == "admin" or (role == "researcher" and route in RESEARCHERS_CHANGE) else 403
    )


def address(route, season):
    return route.replace("<slug:slug>", "cup").replace("<int:pk>", str(real_id(season, route)))


def test_each_role_reaches_only_what_is_its_own(db, subtests):
    season, other = half_played(), make_season("other")
    callers = {
        "nobody": Program(),
        "admin": staff(season, "admin"),
        "researcher": staff(season, "researcher"),
        "reader": staff(season, "admin", read_only=True),
        "outsider": staff(other, "admin"),
        "participant": Program(tokens.issue(season.participants.first(), "test")),
        "stranger": newcomer("other"),
    }
    for method, route in endpoints():
        url = address(route, season)
        for role, program in callers.items():
            with subtests.test(f"{role}: {method} {route}"), transaction.atomic():
                status = program.call(method, url).status_code
                # An empty body is refused, but only to somebody who was let in.
                admitted = {200} if method == "get" else {200, 204, 400, 409}
                refused = expected(role, method, route)
                assert status in ({refused} if refused else admitted)
                transaction.set_rollback(True)


def test_another_seasons_things_are_not_reached_through_ones_own(db):
    own = make_season("own")
    admin, participant, foreign = staff(own, "admin"), newcomer("own"), half_played()
    for method, route in endpoints():
        if "<int:pk>" in route:
            program = participant if route.startswith(STUDY) else admin
            body = {"reason": "x"} if "exclusion" in route else {}
            url = address(route, foreign).replace("/cup/", "/own/")
            assert program.refusal(method, url, **body) == (404, "not_found"), route
    theirs = f"fixture={foreign.fixtures.first().pk}"
    for path in ("answers/", f"answers/?{theirs}", f"forecasts/?{theirs}", "ballots/", "exports/"):
        assert admin.all(f"/api/v1/seasons/own/{path}") == []
    assert [each["slug"] for each in admin.all("/api/v1/seasons/")] == ["own"]
