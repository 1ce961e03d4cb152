"""deploy/compose.yaml's own commands and variables, run as plain processes on loopback.

The tests' PostgreSQL and Redis stand in for those two services.
"""

import os
import re
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import httpx
import yaml

from tests.installation import eventually, free_port
from tests.production.browsing import DEPLOY, Proxy, create_owner, submit

COMPOSE = (DEPLOY / "compose.yaml").read_text()
OURS = ("web", "worker", "beat")


def test_only_the_proxy_is_published_and_nothing_runs_as_root_or_has_a_default_password():
    services = yaml.safe_load(COMPOSE)["services"]
    stages = dict(
        re.findall(r"AS (\w+)\n(.*?)(?=\nFROM|\Z)", (DEPLOY / "Dockerfile").read_text(), re.S)
    )
    assert [name for name, service in services.items() if "ports" in service] == ["proxy"]
    for service in services.values():
        user = (
            service.get("user") or re.search(r"USER (\w+)", stages[service["build"]["target"]])[1]
        )
        assert user not in ("0", "root")
        assert service["healthcheck"]["test"]
        for name, value in service.get("environment", {}).items():
            assert "PASSWORD" not in name or value.startswith("${POSTGRES_PASSWORD:?")


def _on_loopback(site, port):
    """The services, with nothing changed but where things are."""
    given = {"CROWDSURVEY_URL": f"https://localhost:{free_port()}", "POSTGRES_PASSWORD": "unused"}
    text = re.sub(r"\$\{(\w+)[^}]*\}", lambda variable: given[variable[1]], COMPOSE)
    places = {
        "postgres://crowdsurvey@postgres:5432/crowdsurvey": site.environment["DATABASE_URL"],
        "redis://redis:6379/0": site.environment["REDIS_URL"],
        "10.0.0.0/8": "127.0.0.1",
        "0.0.0.0": "127.0.0.1",
        "web:8000": f"127.0.0.1:{port}",
        "8000": str(port),
    }
    found = re.compile("|".join(map(re.escape, places)))
    return yaml.safe_load(found.sub(lambda place: places[place[0]], text))["services"]


def test_the_services_start_together_on_an_empty_database_and_serve_over_https(
    production, tmp_path
):
    port = free_port()
    services = _on_loopback(production, port)
    image = {
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
        "CROWDSURVEY_HOME": str(production.home),
        "WEB_CONCURRENCY": "1",
    }

    def container(name, command):
        variables = {key: value for key, value in services[name]["environment"].items() if value}
        options = {"stdout": subprocess.PIPE, "text": True, "start_new_session": True}
        process = subprocess.Popen(command, env=image | variables, cwd=tmp_path, **options)
        production.servers.append(process)
        return process

    def healthy(name):
        return container(name, services[name]["healthcheck"]["test"][1:]).wait() == 0

    assert not healthy("web")
    parts = {name: container(name, services[name]["command"]) for name in OURS}
    printed = {name: _greeting(part) for name, part in parts.items()}
    proxy = Proxy(production, services["proxy"]["environment"])
    admin = proxy.browser()
    create_owner(admin, printed["web"])
    (tmp_path / "games.csv").write_text("week,kickoff,home,away\n1,2041-11-03T18:00Z,NE,KC\n")
    assert container("web", ["crowdsurvey", "import_fixtures", "nfl", "games.csv"]).wait() == 0
    eventually(lambda: admin.get("/health/").status_code == 200)
    assert healthy("web")
    assert healthy("worker")
    assert services["beat"]["healthcheck"] == services["worker"]["healthcheck"]
    check = services["proxy"]["healthcheck"]["test"][-1].replace("2019", str(proxy.admin_port))
    assert httpx.get(check).status_code == 200

    # Each address may bring one newcomer, whatever it claims to be.
    submit(admin, "/seasons/nfl/settings/way-in/", way_in="link", hourly_limit=1)
    visitors = [proxy.browser("127.0.0.2"), proxy.browser("127.0.0.3")]
    visitors.append(proxy.browser("127.0.0.2", **{"X-Forwarded-For": "192.0.2.1"}))
    assert [submit(each, "/s/nfl/").status_code for each in visitors] == [200, 200, 429]
    assert {cookie.secure for each in (admin, *visitors) for cookie in each.cookies.jar} == {True}
    assert httpx.get(f"http://127.0.0.1:{port}/s/nfl/").headers["Location"] == f"{proxy.url}/s/nfl/"

    with ExitStack() as stack:
        for _ in range(8):
            stack.enter_context(proxy.connect()).sendall(
                b"POST /s/nfl/unsubscribe/x/ HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n"
                b"Content-Type: application/x-www-form-urlencoded\r\n\r\nslow="
            )
        assert [admin.get("/health/ready/").status_code for _ in range(3)] == [200] * 3

    parts["web"].terminate()
    assert parts["web"].wait() == 0
    assert visitors[0].get("/s/nfl/in/secret-link/").status_code == 502
    log = eventually(lambda: "502" in (text := proxy.log.read_text()) and text)
    assert "secret-link" not in log
    assert "127.0.0.2" not in log


def _greeting(process):
    printed = ""
    while "Ctrl+C" not in printed:
        line = process.stdout.readline()
        assert line, f"{process.args} stopped: {printed}"
        printed += line
    return printed
