import io

import pytest
from django.core.management import call_command

from crowdsurvey.seasons.models import Season
from tests.exchange.samples import CLUBS, NFL


@pytest.fixture
def load(db, tmp_path):
    """Run an import command on a file with this content, and return what it prints."""

    def run(kind, content, *options, season="s"):
        path = tmp_path / "file.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        printed = io.StringIO()
        call_command(f"import_{kind}", season, str(path), *options, stdout=printed)
        return printed.getvalue()

    return run


@pytest.fixture
def nfl(load):
    load("fixtures", NFL)
    return Season.objects.get()


@pytest.fixture
def clubs(load):
    load("fixtures", CLUBS)
    return Season.objects.get()
