"""The manual's example and the reference page, against a real server."""

import os
import re
import subprocess
import sys

from tests.api.calling import half_played, staff
from tests.builders import make_season
from tests.docs.manual import blocks


def test_the_pandas_example_runs(transactional_db, live_server):
    [example] = blocks("docs/api.md", "python")
    secret = staff(half_played(), "researcher", read_only=True).secret
    variables = {"CROWDSURVEY_URL": live_server.url, "CROWDSURVEY_TOKEN": secret, "SEASON": "cup"}
    printed = subprocess.check_output(
        [sys.executable, "-c", example], env=os.environ | variables, text=True
    )
    assert re.search(r"majority +all +2 +2", printed)
    assert printed.split()[-6:] == ["2", "0.0", "2", "5", "1.0", "4"]


def test_the_reference_sends_a_request_under_the_content_security_policy(
    transactional_db, live_server, request
):
    secret = staff(make_season(), "researcher").secret
    page, complaints = request.getfixturevalue("browser").new_page(), []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", complaints.append)
    reply = page.goto(f"{live_server.url}/api/docs/")
    assert "default-src 'self'" in reply.headers["content-security-policy"]
    page.get_by_role("button", name="Authorize", exact=True).click()
    page.locator(".auth-container input").fill(secret)
    page.locator(".auth-container button.authorize").click()
    page.locator(".auth-container .btn-done").click()
    page.get_by_text("Whose token this is.").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    assert "researcher0@example.org" in page.locator(".live-responses-table").inner_text()
    assert complaints == []
