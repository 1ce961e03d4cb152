import re
import sqlite3

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.installation import Installation


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("form")
    games = ["NE,KC", "GB,SEA", "DAL,NYG"]
    rows = "".join(f"1,2041-11-03T18:00:00Z,{teams}\n" for teams in games)
    (folder / "games.csv").write_text(f"week,kickoff,home,away\n{rows}")
    with Installation(folder / "home") as installation:
        installation.run("import_fixtures", "nfl", "games.csv")
        installation.run("import_fixtures", "football", "games.csv", "--league=football")
        installation.run("import_fixtures", "called-off", "games.csv")
        installation.serve("serve", "--only=web")
        yield installation


def last_answer(site, columns="agreement"):
    with sqlite3.connect(site.home / "crowdsurvey.sqlite3") as database:
        return database.execute(f"SELECT {columns} FROM survey_answer ORDER BY id DESC").fetchone()


def first_game(browser, site, season="nfl", look=lambda page: None, **options):
    page = browser.new_page(viewport={"width": 360, "height": 740}, **options)
    page.goto(f"{site.url}/s/{season}/")
    look(page)
    page.get_by_role("button", name="I agree").click()
    page.get_by_label("Very knowledgeable").check()
    look(page)
    page.get_by_role("button", name="first game").click()
    at_game(page, 1)
    look(page)
    return page


def at_game(page, number):
    expect(page.get_by_role("heading", level=1)).to_contain_text(
        f"Game {number} of", timeout=20_000
    )


def pick(page):
    page.get_by_label("Away").check()
    page.get_by_label("Guess").check()


def go_on(page):
    page.locator("form > button").click()


@pytest.mark.parametrize("press", ["click", "tap"])
def test_an_untouched_slider_is_refused_and_one_press_sets_its_middle(browser, site, press):
    page = first_game(browser, site, has_touch=True)
    pick(page)
    go_on(page)
    expect(page.get_by_role("spinbutton")).to_be_focused()
    expect(page.get_by_role("slider")).to_have_attribute("aria-valuetext", "Not set")
    getattr(page.get_by_role("slider"), press)()
    go_on(page)
    at_game(page, 2)
    assert last_answer(site) == pytest.approx((50,), abs=1)  # A step is two pixels wide.
    expect(page.get_by_role("spinbutton")).to_have_value("")


def test_a_game_can_be_answered_by_keyboard_alone(browser, site):
    page = first_game(browser, site)
    expect(page.get_by_role("heading", level=1)).to_be_focused()
    for key in ["Tab", "ArrowRight", "Tab", "Space", "Tab", "End", "ArrowLeft", "Tab", "Enter"]:
        page.keyboard.press(key)
    at_game(page, 2)
    assert last_answer(site, "pick, confidence, agreement") == (2, 1, 99)


def test_the_form_works_without_javascript(browser, site):
    page = first_game(browser, site, java_script_enabled=False)
    expect(page.get_by_role("slider")).to_be_hidden()
    expect(page.get_by_text("Tap the line")).to_be_hidden()
    pick(page)
    page.get_by_role("spinbutton").fill("37")
    go_on(page)
    at_game(page, 2)
    assert last_answer(site) == (37,)
    page.go_back()
    at_game(page, 1)


@pytest.mark.parametrize("recovery", ["waiting", "reloading"])
def test_a_failed_save_is_shown_and_sent_again(browser, site, recovery):
    page = first_game(browser, site)
    pick(page)
    page.get_by_role("spinbutton").fill(str(len(recovery)))
    page.route("**/s/nfl/", lambda route: route.fulfill(status=502, body="Bad gateway"))
    go_on(page)
    expect(page.get_by_role("alert")).to_contain_text("Not saved yet")
    expect(page.get_by_label("Home")).to_be_disabled()
    if recovery == "reloading":
        page.goto("about:blank")
    page.unroute("**/s/nfl/")
    if recovery == "reloading":
        page.goto(f"{site.url}/s/nfl/")
    at_game(page, 2)
    assert last_answer(site) == (len(recovery),)


def test_a_half_made_answer_outlives_a_reload_and_is_not_sent(browser, site):
    page = first_game(browser, site)
    pick(page)
    page.reload()
    expect(page.get_by_label("Away")).to_be_checked()
    expect(page.get_by_label("Away")).to_be_enabled()
    expect(page.get_by_role("spinbutton")).to_have_value("")


def test_somebody_whose_unsent_answer_came_too_late_is_told_once(browser, site):
    page = first_game(browser, site, "called-off")
    pick(page)
    page.get_by_role("spinbutton").fill("1")
    page.route("**/s/*/", lambda route: route.abort())
    go_on(page)
    expect(page.get_by_role("alert")).to_contain_text("Not saved yet")
    fixture = page.locator("[name=fixture]").input_value()
    page.goto("about:blank")
    page.unroute("**/s/*/")
    with sqlite3.connect(site.home / "crowdsurvey.sqlite3") as database:
        database.execute("UPDATE seasons_fixture SET status = 'void' WHERE id = ?", [fixture])
        database.execute("UPDATE seasons_season SET revision = 1 WHERE slug = 'called-off'")
    page.goto(f"{site.url}/s/called-off/")
    expect(page.get_by_role("alert")).to_contain_text("so it was not saved")
    assert page.evaluate("localStorage.length") == 0


def test_three_sliders_always_add_up(browser, site):
    page = first_game(browser, site, "football")
    for slider, value, shares in [(0, 60, None), (1, 55, [60, 40, 0]), (2, 25, [35, 40, 25])]:
        page.get_by_role("slider").nth(slider).fill(str(value))
        if shares:
            assert [
                int(box.input_value()) for box in page.get_by_role("spinbutton").all()
            ] == shares


BROKEN_WORDS = """() => {
  const texts = document.createTreeWalker(document.querySelector("form"), NodeFilter.SHOW_TEXT);
  const broken = [], range = new Range();
  while (texts.nextNode()) {
    for (const word of texts.currentNode.data.matchAll(/\\w+/g)) {
      range.setStart(texts.currentNode, word.index);
      range.setEnd(texts.currentNode, word.index + word[0].length);
      if (range.getClientRects().length > 1) broken.push(word[0]);
    }
  }
  return broken;
}"""


@pytest.mark.parametrize("season", ["nfl", "football"])
def test_words_stay_whole_on_a_small_phone_even_at_twice_the_size(browser, site, season):
    def look(page):
        for width, size in [(360, 100), (320, 100), (320, 200)]:
            page.set_viewport_size({"width": width, "height": 600})
            page.evaluate(f"document.documentElement.style.fontSize = '{size}%'")
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            assert page.evaluate(BROKEN_WORDS) == []

    first_game(browser, site, season, look)


def test_two_shares_settle_the_third(browser, site):
    page = first_game(browser, site, "football")
    pick(page)
    page.get_by_role("spinbutton").nth(0).fill("55")
    page.get_by_role("spinbutton").nth(1).fill("25")
    go_on(page)
    at_game(page, 2)
    assert last_answer(site, "expect_home, expect_draw, expect_away") == (55, 25, 20)


def test_times_are_in_the_readers_zone(browser, site):
    page = first_game(browser, site, timezone_id="Asia/Tokyo", locale="en-GB")
    expect(page.locator("legend time")).to_have_text(re.compile(r"Mon.* 4 Nov.*3:00 GMT\+9"))


@pytest.mark.parametrize(("season", "scheme"), [("nfl", "light"), ("football", "dark")])
def test_every_step_is_accessible_fits_a_phone_and_stays_on_our_host(browser, site, season, scheme):
    def look(page):
        found = Axe().run(page)
        assert found.violations_count == 0, found.generate_report()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        loaded = page.evaluate("performance.getEntriesByType('resource').map(each => each.name)")
        assert loaded
        assert all(address.startswith(site.url) for address in loaded)

    page = first_game(browser, site, season, look, color_scheme=scheme)
    for number in (1, 2, 3):
        at_game(page, number)
        pick(page)
        for box in page.get_by_role("spinbutton").all()[:2]:
            box.fill("40")
        go_on(page)
    expect(page.get_by_role("heading", name="Thank you")).to_be_visible()
    look(page)
