import re
import subprocess
import sys
from datetime import UTC, datetime

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from crowdsurvey.api import throttling, tokens
from crowdsurvey.api.models import Token
from tests.api.calling import STAFF, Program, staff
from tests.builders import make_season, member

PAGE = "/account/tokens/"


def test_a_token_is_shown_once_stored_hashed_and_revoked_only_by_its_holder(admin):
    season = make_season()
    made = admin.post(PAGE, {"name": "<b>notebook", "read_only": "on"})
    secret = re.search(r"cs_\w+", made.text)[0]
    assert "no-store" in made["Cache-Control"]
    assert secret[3:] not in str(Token.objects.values().get()) + admin.get(PAGE).text
    assert "Never" in made.text
    program = Program(secret)
    assert program.ok("get", "/api/v1/token/")["email"] == "owner@example.org"
    assert program.refusal("post", "weeks/", name="9") == (403, "read_only")
    assert "Never" not in admin.get(PAGE).text

    member(season, "admin").post(PAGE, {"revoke": Token.objects.get().pk})
    assert program.ok("get")["role"] == "admin"
    admin.post(PAGE, {"revoke": Token.objects.get().pk})
    assert program.refusal("get") == (401, "bad_token")


def test_one_token_too_many_is_refused(admin, owner):
    for _ in range(tokens.MOST_TOKENS):
        tokens.issue(owner, "old")
    assert "Revoke one first" in admin.post(PAGE, {"name": "new"}).text


def test_a_token_follows_its_holders_role(db):
    season = make_season()
    program = staff(season, "admin")
    season.memberships.update(role="researcher")
    assert program.ok("get")["role"] == "researcher"
    assert program.refusal("get", "log/") == (403, "permission_denied")
    season.memberships.all().delete()
    assert program.refusal("get") == (404, "not_found")


def test_a_browsers_session_gives_no_access(admin):
    assert admin.get("/api/v1/seasons/").status_code == 401


def test_the_rate_limit_holds_across_processes_and_tokens(owner, time_machine, monkeypatch):
    monkeypatch.setattr(throttling, "REQUESTS", throttling.Rate("requests", 6, batch=3))
    time_machine.move_to(datetime(2031, 1, 1, 0, 0, 15, tzinfo=UTC), tick=False)
    for name in ("first", "second"):
        throttling._allowance.cache_clear()  # As another process would start.
        program = Program(tokens.issue(owner, name), "/api/v1/token/")
        assert [program.call("get").status_code for _ in range(3)] == [200] * 3
    throttling._allowance.cache_clear()
    refused = program.call("get")
    assert (refused.status_code, refused["Retry-After"]) == (429, "45")
    time_machine.shift(45)
    assert program.call("get").status_code == 200


def test_most_reads_write_nothing(db, time_machine):
    time_machine.move_to(datetime(2032, 1, 1, tzinfo=UTC), tick=False)
    program = staff(make_season(), "researcher")
    program.ok("get")
    with CaptureQueriesContext(connection) as queries:
        for _ in range(throttling.REQUESTS.batch - 1):
            program.ok("get")
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}


@pytest.mark.parametrize(
    ("body", "options", "status", "words"),
    [
        ('{"name": "' + "x" * 70_000 + '"}', {}, 413, "65,536 bytes"),
        ('{"name":' + "[" * 8 + "]" * 8 + "}", {}, 400, "nested"),
        ("[" * 60_000, {}, 400, "nested"),
        ("[]", {}, 400, "JSON object"),
        ('{"name": ', {}, 400, "line 1"),
        ('{"name": "a\\u0000"}', {}, 400, "Null"),
        ('{"\\ud800": 1}', {}, 400, "Unknown"),
        ("name=9", {"content_type": "text/plain"}, 415, "text/plain"),
        ("", {"headers": {"Transfer-Encoding": "chunked"}}, 411, "Content-Length"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_body_is_refused_with_its_cause(db, body, options, status, words):
    client = staff(make_season(), "admin").client
    options = {"content_type": "application/json"} | options
    response = client.generic("POST", f"{STAFF}weeks/", body, **options)
    assert response.status_code == status
    assert words in response.json()["detail"]


def test_a_bad_address_is_answered_in_json(db):
    program = staff(make_season(), "admin")
    for path, words in [
        ("/api/v2/", "/api/docs/"),
        ("weeks", "Add a slash"),
        (f"weeks/{10**30}/", "no week with id"),
        ("answers/?cursor=x", "Not a cursor"),
        ("answers/?page_size=5001", "5000"),
        ("answers/?week=1&week=2", "only once"),
        ("answers/?" + "a=1&" * 10_001, "too many parameters"),
        ("answers/?crowd=few", "extremely, all"),
    ]:
        assert words in program.call("get", path).json()["detail"]
    assert program.refusal("put", "teams/") == (405, "method_not_allowed")


def test_serving_the_form_does_not_load_drf():
    check = "import sys, crowdsurvey.wsgi; print('rest_framework' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", check], text=True) == "False\n"
