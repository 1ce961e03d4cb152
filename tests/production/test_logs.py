import logging
import os

import pytest
from django.db.backends.utils import CursorWrapper
from django.test import Client

from crowdsurvey.logs import DiscreetFormatter
from tests.installation import Installation
from tests.production.addresses import routes

SECRET = "Zq7." + "x0" * 20


@pytest.fixture
def log(caplog):
    """What the product's own handler would write."""
    formatters = [handler.formatter for handler in logging.getLogger().handlers]
    caplog.handler.setFormatter(next(f for f in formatters if isinstance(f, DiscreetFormatter)))
    return caplog


def _fail(*_, **__):
    raise RuntimeError(f"broke on {SECRET}")


@pytest.mark.parametrize("route", [r.path for r in routes() if "<token>" in r.path])
def test_a_failure_on_a_secret_link_is_logged_without_the_secret(route, log, db, settings):
    settings.MIDDLEWARE = [*settings.MIDDLEWARE, f"{__name__}.Failing"]
    url = route.replace("<token>", SECRET).replace("<slug:slug>", "cup").replace("<uidb64>", "MQ")
    assert Client(raise_request_exception=False).get(url).status_code == 500
    # With no request at hand, and cut short as a mail program may leave it.
    logging.getLogger("elsewhere").error("Could not send https://picks.example.org%s", url[:-9])
    assert log.text.count(url.replace(f"{SECRET}/", "[hidden]")) == 2
    assert "RuntimeError: broke on [hidden]" in log.text
    assert SECRET[:8] not in log.text


class Failing:
    def __init__(self, get_response):
        self.get_response = get_response

    def __call__(self, request):
        return self.get_response(request)

    process_view = _fail


def test_a_failure_that_quotes_an_api_token_or_a_cookie_is_logged_without(log, db, monkeypatch):
    token = f"cs_{'ab' * 32}"
    client = Client(raise_request_exception=False, headers={"Authorization": f"Bearer {token}"})
    client.cookies["sessionid"] = SECRET

    def fail(*_):
        raise RuntimeError(f"broke on {token} {SECRET * (client.path == '/')}")

    monkeypatch.setattr(CursorWrapper, "execute", fail)
    for client.path in ("/api/v1/token/", "/"):
        assert client.get(client.path).status_code == 500
    monkeypatch.undo()
    assert "broke on cs_[hidden] [hidden]" in log.text
    assert token not in log.text
    assert SECRET not in log.text


def test_the_installations_own_secrets_are_never_logged(log, settings, monkeypatch):
    settings.EMAIL_HOST_PASSWORD = "mail word"
    settings.CELERY_BROKER_URL = "redis://:broker%20word@127.0.0.1/0"
    monkeypatch.setitem(settings.DATABASES["default"], "PASSWORD", "database word")
    monkeypatch.setitem(os.environ, "PGPASSWORD", "other word")
    said = [settings.SECRET_KEY, "mail word", "broker word", "database word", "other word"]
    said += ["smtp://me:p%40ss@mail.example.org", "https://example.org/games.csv?key=123"]
    logging.getLogger("anything").error(" | ".join(said))
    assert log.text.strip().partition("anything: ")[2].split(" | ") == [
        *["[hidden]"] * 5,
        "smtp://me:[hidden]@mail.example.org",
        "https://example.org/games.csv?[hidden]",
    ]


@pytest.mark.parametrize(
    ("name", "url"),
    [
        ("DATABASE_URL", "postgres://me:hunter/2@127.0.0.1/picks"),
        ("EMAIL_URL", "smtp://me:hunter#2@127.0.0.1"),
        ("REDIS_URL", "redis://:[hunter2@127.0.0.1"),
    ],
)
def test_a_password_that_breaks_its_address_is_not_quoted(name, url, tmp_path):
    said = Installation(tmp_path / "home", **{name: url}).attempt("--version").stderr
    assert said.startswith(f"Cannot start: {name} cannot be read")
    assert "hunter" not in said
