import os
import shutil
from pathlib import Path

import pytest
from django.test import Client
from playwright.sync_api import sync_playwright

from tests.installation import Installation, scratch_database
from tests.servers import FileServer, MailServer


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark every test that uses Django's database, so that CI can repeat those on PostgreSQL."""
    for item in items:
        names = getattr(item, "fixturenames", ())
        if not item.get_closest_marker("django_db") and {"db", "transactional_db"} & set(names):
            item.add_marker(pytest.mark.django_db(transaction="transactional_db" in names))


def missing(reason):
    """Skip for want of a service or of data; CI has them all, so there it is a failure."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def shared():
    folder = Path(os.environ.get("CROWDSURVEY_SHARED", Path(__file__).parents[2] / "shared"))
    if not (folder / "data").is_dir():
        missing(f"no reference data in {folder}: set CROWDSURVEY_SHARED")
    return folder


@pytest.fixture
def owner(db, django_user_model):
    return django_user_model.objects.create_superuser("owner@example.org", "a long password")


@pytest.fixture
def admin(owner):
    """A browser session of somebody who may do everything."""
    client = Client()
    client.force_login(owner)
    return client


@pytest.fixture
def browser():
    path = os.environ.get("TEST_CHROMIUM") or shutil.which("chromium")
    if not path:
        missing("no Chromium on PATH: install it, or set TEST_CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def embedded(tmp_path):
    with Installation(tmp_path / "home") as installation:
        yield installation


@pytest.fixture
def production(tmp_path):
    postgres, redis = os.environ.get("TEST_POSTGRES_URL"), os.environ.get("TEST_REDIS_URL")
    if not postgres or not redis:
        missing("no PostgreSQL and Redis: set TEST_POSTGRES_URL and TEST_REDIS_URL")
    # Redis has 16 databases; tests that run side by side each take their own.
    redis_database = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0")[2:]) % 16
    broker = f"{redis.rpartition('/')[0]}/{redis_database}"
    with (
        scratch_database(postgres) as database,
        Installation(tmp_path / "home", REDIS_URL=broker, **database) as installation,
    ):
        yield installation


@pytest.fixture
def smtp(settings):
    with MailServer() as server:
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
        settings.MAIL_IS_SET_UP = True
        yield server


@pytest.fixture
def web(settings):
    """A web server on loopback, which feeds are allowed to read."""
    settings.ALLOW_PRIVATE_FEEDS = True
    with FileServer() as server:
        yield server
