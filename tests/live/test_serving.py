import re
import socket
import subprocess
import sys
import sysconfig
from pathlib import Path

import httpx
import pytest

from tests.builders import hidden_fields
from tests.installation import Installation


@pytest.fixture
def from_wheel(tmp_path):
    """Our own code from a built wheel, outside the checkout, on this environment's libraries."""
    checkout = Path(__file__).parents[2]
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=checkout, check=True, capture_output=True)
    venv = tmp_path / "venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    pip = [sys.executable, "-m", "pip", "--python", venv / "bin/python", "install", "--no-deps"]
    subprocess.run([*pip, *tmp_path.glob("*.whl")], check=True, capture_output=True)
    packages = next(venv.glob("lib/*/site-packages"))
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    return [str(venv / "bin/crowdsurvey")]


def test_the_wheels_demo_serves_a_season_and_leaves_real_data_alone(from_wheel, tmp_path):
    # Nothing can connect to this address, so using it would stop the demo.
    real = {"DATABASE_URL": f"postgres:///real?host={tmp_path}"}
    with Installation(tmp_path / "home", from_wheel, **real) as demo:
        printed = dict(re.findall(r"^ *([^:\n]+): +(\S+)$", demo.serve("demo"), re.MULTILINE))
        with httpx.Client(follow_redirects=True, timeout=60) as web:
            assert "I agree" in web.get(printed["The form"]).text
            assert web.get(f"{demo.url}/static/survey.js").status_code == 200
            login = web.get(printed["The admin"])
            account = {"username": printed["E-mail"], "password": printed["Password"]}
            overview = web.post(login.url, data=hidden_fields(login) | account)
            assert "Week 9" in overview.text
            board = web.get(f"{printed['The admin']}leaderboard/").text
            assert "Simulated data" in board
            assert "128 scored games" in board
            assert "simulated_" in web.get(f"{printed['The admin']}posts/authors/").text
        assert "already running" in demo.attempt("demo").stderr
    with Installation(tmp_path / "home", from_wheel) as installation:
        assert "There is no season" in installation.attempt("fixtures", "demo").stderr


def test_stopping_the_server_frees_its_port_and_a_busy_port_is_named(embedded):
    embedded.serve()
    port = int(embedded.url.rpartition(":")[2])
    second = embedded.attempt("serve", "--port", port)
    assert (second.returncode, f"port {port}" in second.stderr) == (1, True)
    embedded.servers[0].terminate()
    assert embedded.servers[0].wait(40) == 0
    socket.create_server(("127.0.0.1", port)).close()


def test_a_wrong_setting_is_one_clear_message(tmp_path):
    failed = Installation(tmp_path / "home", CROWDSURVEY_URL="picks.example.org").attempt("serve")
    assert failed.stderr.startswith("Cannot start: CROWDSURVEY_URL must look like")


def test_the_migrations_match_the_models(embedded):
    assert "No changes" in embedded.run("makemigrations", "--check", "--dry-run")


def test_nobody_else_can_read_the_data_even_in_a_folder_made_for_everybody(embedded):
    embedded.home.mkdir(mode=0o755)
    embedded.attempt("fixtures", "none")
    for name in ("crowdsurvey.sqlite3", "secret_key", "outbox"):
        assert (embedded.home / name).stat().st_mode & 0o077 == 0
