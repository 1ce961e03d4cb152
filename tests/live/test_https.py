"""The documented route to a public link, on loopback with a certificate of Caddy's own."""

import re
import shutil
import socket
import ssl
import subprocess
from pathlib import Path

import httpx

from tests.builders import hidden_fields
from tests.conftest import missing
from tests.installation import Installation, eventually, free_port
from tests.servers import MailServer

CADDYFILE = Path(__file__).parents[2] / "deploy/Caddyfile"
LOCAL = """{{
    admin off
    local_certs
    skip_install_trust
    auto_https disable_redirects
    default_bind 127.0.0.1
}}
"""


def test_a_panel_member_joins_over_https_by_a_mail_that_the_worker_sent(tmp_path):
    if not shutil.which("caddy"):
        missing("no Caddy on PATH")
    port = free_port()
    public = f"https://localhost:{port}"
    (tmp_path / "games.csv").write_text("week,kickoff,home,away\n1,2041-11-03T18:00Z,NE,KC\n")
    with MailServer() as smtp:
        variables = {"CROWDSURVEY_URL": public, "EMAIL_URL": f"smtp://127.0.0.1:{smtp.port}"}
        with Installation(tmp_path / "home", **variables) as site:
            site.run("import_fixtures", "nfl", "games.csv")
            set_up = re.search(r"https://\S+/setup/\S+", site.serve())[0]
            config = CADDYFILE.read_text().replace("picks.example.org", public)
            (tmp_path / "Caddyfile").write_text(
                LOCAL.format() + config.replace("127.0.0.1:8000", site.url)
            )
            caddy = [shutil.which("caddy"), "run", "--config", tmp_path / "Caddyfile"]
            site.servers.append(
                subprocess.Popen(caddy, env={"HOME": tmp_path}, start_new_session=True)
            )
            eventually(lambda: list(tmp_path.glob("**/localhost.crt")))
            eventually(lambda: socket.socket().connect_ex(("127.0.0.1", port)) == 0)
            trust = ssl.create_default_context(cafile=next(tmp_path.glob("**/root.crt")))
            web = httpx.Client(
                verify=trust, follow_redirects=True, headers={"Origin": public}, timeout=30
            )

            def submit(url, **values):
                return web.post(url, data=hidden_fields(web.get(url)) | values).raise_for_status()

            passwords = dict.fromkeys(["password1", "password2"], "a long password")
            submit(set_up, email="admin@example.org", **passwords)
            submit(f"{public}/seasons/nfl/settings/way-in/", way_in="panel", hourly_limit=9)
            submit(f"{public}/s/nfl/", email="fan@example.org")
            eventually(lambda: smtp.received)
            assert "I agree" in web.get(smtp.link("fan@example.org")).text
            assert {cookie.secure for cookie in web.cookies.jar} == {True}
            assert "max-age" in web.get(f"{public}/health/").headers["Strict-Transport-Security"]
