"""Real servers, a real worker and a real browser."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.installation import eventually


def import_games(installation, kickoff):
    file = installation.home.parent / "fixtures.csv"
    file.write_text(
        f"week,kickoff,home,away\n1,{kickoff.isoformat()},NE,KC\n1,{kickoff.isoformat()},GB,SEA\n"
    )
    installation.run("import_fixtures", "live", file)


@pytest.mark.parametrize("size", ["embedded", "production"])
def test_from_the_form_to_the_leaderboard_with_nobody_asking(size, request, browser):
    installation = request.getfixturevalue(size)
    import_games(installation, datetime.now(UTC) + timedelta(days=1))
    printed = installation.serve()

    person = browser.new_page(viewport={"width": 360, "height": 740})
    person.goto(re.search(r"http\S+/s/live/", printed)[0])
    person.get_by_role("button", name="I agree").click()
    person.get_by_label("Extremely knowledgeable").check()
    person.get_by_role("button", name="first game").click()
    for number in (1, 2):
        expect(person.get_by_role("heading", level=1)).to_contain_text(f"Game {number} of 2")
        person.get_by_label("Home").check()
        person.get_by_label("Very high confidence").check()
        person.get_by_role("spinbutton").fill("70")
        person.locator("form > button").click()
    expect(person.get_by_text("2 of 2 games are saved")).to_be_visible()

    admin = browser.new_page()
    admin.goto(re.search(r"http\S+/setup/\S+", printed)[0])
    admin.get_by_label("E-mail address").fill("admin@example.org")
    admin.get_by_label("Password", exact=True).fill("a long password")
    admin.get_by_label("The same again").fill("a long password")
    admin.get_by_role("button", name="Create").click()
    admin.get_by_role("link", name="live").click()
    admin.get_by_role("link", name="Games", exact=True).click()
    admin.get_by_role("link", name="Week 1").click()
    week = admin.url

    # Kick-off is still ahead when the command ends, so only the sweep can close the week.
    kickoff = datetime.now(UTC).replace(microsecond=0) + timedelta(seconds=10)
    import_games(installation, kickoff)
    admin.get_by_role("link", name="New England Patriots v Kansas City Chiefs", exact=True).click()
    eventually(lambda: "Surprisingly popular" in admin.reload().text())

    admin.goto(week)
    admin.get_by_label("New England Patriots score").fill("24")
    admin.get_by_label("Kansas City Chiefs score").fill("17")
    admin.get_by_role("button", name="Save", exact=True).click()
    admin.get_by_label("Season").get_by_role("link", name="Leaderboard").click()
    row = admin.get_by_role("row", name="Surprisingly popular Extremely knowledgeable").first
    expect(row).to_contain_text("1 / 1")
    eventually(lambda: "being brought up to date" not in admin.reload().text())

    # The worker has sealed it all too, and writes an export that a stranger can check.
    admin.get_by_label("Season").get_by_role("link", name="Data").click()
    admin.get_by_role("button", name="Prepare the file").click()
    with admin.expect_download(timeout=60_000) as download:
        admin.get_by_role("link", name="live.zip").click(timeout=60_000)
    assert "Sealed by kick-off: 2 of 2" in installation.run("verify", download.value.path())
