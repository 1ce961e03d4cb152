"""The documented route to a public link, on loopback with a certificate of Caddy's own."""

from tests.installation import Installation, eventually, free_port
from tests.production.browsing import Proxy, create_owner, submit
from tests.servers import MailServer


def test_a_panel_member_joins_over_https_by_a_mail_that_the_worker_sent(tmp_path):
    public = {"CROWDSURVEY_URL": f"https://localhost:{free_port()}"}
    (tmp_path / "games.csv").write_text("week,kickoff,home,away\n1,2041-11-03T18:00Z,NE,KC\n")
    with (
        MailServer() as smtp,
        Installation(
            tmp_path / "home", EMAIL_URL=f"smtp://127.0.0.1:{smtp.port}", **public
        ) as site,
    ):
        site.run("import_fixtures", "nfl", "games.csv")
        printed = site.serve()
        web = Proxy(site, public | {"CROWDSURVEY_UPSTREAM": site.url}).browser()
        create_owner(web, printed)
        submit(web, "/seasons/nfl/settings/way-in/", way_in="panel", hourly_limit=9)
        submit(web, "/s/nfl/", email="fan@example.org")
        eventually(lambda: smtp.received)
        assert "I agree" in web.get(smtp.link("fan@example.org")).text
        assert {cookie.secure for cookie in web.cookies.jar} == {True}
        assert "max-age" in web.get("/health/").headers["Strict-Transport-Security"]
