"""An admin's first minutes and a participant's later pages, in a browser."""

import re
from datetime import UTC, datetime, timedelta

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.installation import eventually


def accessible(page):
    expect(page.locator("[aria-busy=true]")).to_have_count(0)  # The next step has arrived.
    found = Axe().run(page)
    assert found.violations_count == 0, f"{page.url}\n{found.generate_report()}"
    assert page.evaluate("document.documentElement.scrollWidth") <= 360, page.url


def test_from_an_empty_installation_to_a_panel_members_results(embedded, browser, tmp_path):
    def press(page, name, role="button"):
        page.get_by_role(role, name=name).first.click()

    def games(kickoff, score=","):
        file = tmp_path / "games.csv"
        header = "week,kickoff,home,away,home_score,away_score\n"
        file.write_text(f"{header}1,{kickoff:%F %T}Z,Reds,Blues,{score}\n")
        return file

    phone = {"viewport": {"width": 360, "height": 740}}
    admin = browser.new_page(**phone, timezone_id="Europe/Berlin")
    admin.goto(re.search(r"http\S+/setup/\S+", embedded.serve())[0])
    admin.get_by_label("E-mail address").fill("admin@example.org")
    for box in admin.locator("[type=password]").all():
        box.fill("a long password")
    press(admin, "Create")
    press(admin, "Create your first season", "link")
    admin.get_by_label("Name", exact=True).fill("Sunday League")
    admin.get_by_label("Football").check()
    expect(admin.get_by_label("Time zone")).to_have_value("Europe/Berlin")
    press(admin, "Create the season")
    press(admin, "Import a file", "link")
    admin.get_by_label("File", exact=True).set_input_files(
        games(datetime.now(UTC) + timedelta(days=1))
    )
    press(admin, "Check the file")
    expect(admin.get_by_text("Reds v Blues: added")).to_be_visible()
    press(admin, "Import")
    press(admin, "Go on with the set-up", "link")
    press(admin, "Next: who takes part", "link")
    admin.get_by_label("returning panel").check()
    admin.get_by_label("public standings").check()
    press(admin, "Save and go on")
    admin.get_by_label("Relaxed").check()
    admin.get_by_label("Knowledge quiz").fill("Players a side?\n* 11\n15")
    press(admin, "Save and go on")
    admin.get_by_label("Consent text").fill("Run by the Sunday League.")
    press(admin, "Save and go on")
    assert admin.get_by_alt_text("QR code").evaluate(
        "qr => qr.decode().then(() => qr.naturalWidth)"
    )
    link = admin.locator(".copy").inner_text()
    press(admin, "Finish the set-up")
    expect(admin.get_by_role("heading", level=1)).to_contain_text("Week 1 Open")

    fan = browser.new_page(**phone)
    fan.goto(link)
    accessible(fan)
    fan.get_by_label("E-mail address").fill("fan@example.org")
    press(fan, "Send me the link")
    accessible(fan)
    mails = lambda: "".join(file.read_text() for file in embedded.home.glob("outbox/*"))  # noqa: E731
    fan.goto(eventually(lambda: re.search(r"http\S+/in/\S+", mails()))[0])
    expect(fan.get_by_text("Run by the Sunday League.")).to_be_visible()
    press(fan, "I agree")
    fan.get_by_label("Very knowledgeable").check()
    press(fan, "Go on")
    fan.get_by_label("11").check()
    accessible(fan)
    press(fan, "first game")
    fan.get_by_role("radio", name="Reds").check()
    fan.get_by_label("Guess").check()
    for box in fan.get_by_role("spinbutton").all()[:2]:
        box.fill("40")
    press(fan, "Save and finish")
    press(fan, "Review or change", "link")
    press(fan, "Change", "link")
    fan.get_by_role("radio", name="Draw").check()
    press(fan, "Save the change")
    expect(fan.get_by_role("heading", name="Thank you")).to_be_visible()
    # The admin's overview has kept itself up to date.
    expect(admin.get_by_role("row", name="Very knowledgeable 1 1")).to_be_visible(timeout=20_000)

    admin.goto(admin.get_by_role("link", name="Experts' picks").evaluate("link => link.href"))
    admin.get_by_label("Expert", exact=True).first.evaluate(
        """(cell, text) => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text/plain", text);
            cell.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true}));
        }""",
        "".join(f"Expert {number}\tblues\r\n" for number in range(5)),
    )
    press(admin, "Save the picks")
    expect(admin.get_by_text("5 added")).to_be_visible()
    embedded.run("import_fixtures", "sunday-league", games(datetime.now(UTC), "1,1"))

    press(fan, "Settings and data", "link")
    fan.get_by_label("Nickname").fill("Fan one")
    press(fan, "Save")
    accessible(fan)
    press(fan, "Standings", "link")
    expect(fan.get_by_role("row", name="Fan one")).to_contain_text("1 / 1")
    press(fan, "My picks", "link")
    expect(fan.locator(".picks")).to_contain_text(re.compile(r"Draw ✓.*experts\s*Blues ✗", re.S))
    for path in ("me/", "standings/", "", "me/erase/", "in/expired/", "missing/"):
        fan.goto(link + path)
        accessible(fan)
