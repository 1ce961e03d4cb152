"""A browser's part against a real server, directly or through the documented Caddyfile."""

import re
import shutil
import socket
import ssl
import subprocess
from pathlib import Path

import httpx

from tests.builders import hidden_fields
from tests.conftest import missing
from tests.installation import eventually, free_port

DEPLOY = Path(__file__).parents[2] / "deploy"
ACCOUNT = {"username": "admin@example.org", "password": "a long password"}
_ON_LOOPBACK = """{{
    admin 127.0.0.1:{admin_port}
    local_certs
    skip_install_trust
    auto_https disable_redirects
    default_bind 127.0.0.1
"""


def submit(browser, url, files=None, /, **values):
    page = browser.get(url)
    return browser.post(page.url, data=hidden_fields(page) | values, files=files)


def create_owner(browser, printed):
    passwords = dict.fromkeys(["password1", "password2"], ACCOUNT["password"])
    link = re.search(r"\S+/setup/\S+", printed)[0]
    submit(browser, link, email=ACCOUNT["username"], **passwords).raise_for_status()


class Proxy:
    """Caddy on loopback, with a certificate of its own. It stops with the installation."""

    def __init__(self, site, variables):
        if not shutil.which("caddy"):
            missing("no Caddy on PATH")
        folder, self.admin_port = site.home.parent, free_port()
        self.url, self.log = variables["CROWDSURVEY_URL"], folder / "caddy.log"
        self.port = httpx.URL(self.url).port
        options = _ON_LOOPBACK.format(admin_port=self.admin_port)
        (folder / "Caddyfile").write_text(
            (DEPLOY / "Caddyfile").read_text().replace("{", options, 1)
        )
        command = [shutil.which("caddy"), "run", "--config", folder / "Caddyfile"]
        with self.log.open("w") as log:
            environment = variables | {"HOME": folder}
            site.servers.append(
                subprocess.Popen(command, env=environment, stderr=log, start_new_session=True)
            )
        root = eventually(lambda: next(folder.glob("**/root.crt"), None))
        eventually(lambda: "certificate obtained" in self.log.read_text())
        self._trust = ssl.create_default_context(cafile=root)

    def connect(self):
        plain = socket.create_connection(("127.0.0.1", self.port))
        return self._trust.wrap_socket(plain, server_hostname="localhost")

    def browser(self, address="127.0.0.1", **headers):
        return httpx.Client(
            base_url=self.url,
            transport=httpx.HTTPTransport(verify=self._trust, local_address=address),
            headers={"Origin": self.url, **headers},
            follow_redirects=True,
            timeout=30,
        )
