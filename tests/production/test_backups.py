import io
import json
import random
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.models import Max

from crowdsurvey import home
from crowdsurvey.operations.backups import tables
from crowdsurvey.operations.backups.file import MANIFEST
from crowdsurvey.operations.backups.saving import save
from crowdsurvey.seasons.models import Season
from crowdsurvey.survey.models import Answer, Ballot
from tests.builders import Person, make_season
from tests.production.bombs import zipped
from tests.production.studies import Study


@pytest.fixture
def backup(transactional_db, tmp_path, settings):
    """The path of a backup to come."""
    settings.HOME = home.prepare(tmp_path / "home")
    return home.prepare(tmp_path / "backups") / "backup.zip"


def everything():
    every = apps.get_models(include_auto_created=True)
    return {model: list(model._base_manager.order_by("pk").values_list()) for model in every}


def refusal(*arguments):
    with pytest.raises(CommandError) as refused:
        call_command(*arguments)
    return str(refused.value)


def test_everything_comes_back_exactly_as_it_was(backup, settings):
    study = Study("cup")
    study.work_it_all_out_again()
    study.staff_client(study.admin)
    study.season.uploads.get().parts.create(content=bytes(2_000_000))  # It packs like a bomb.
    study.season.changes.create(actor="", text="\\N\t'\"\r\n🏈")
    Answer.objects.filter(pk=Answer.objects.first().pk).update(seconds=0.1 + 0.2)
    deleted = make_season("deleted").pk
    Season.objects.filter(pk=deleted).delete()
    translation = settings.HOME / "locale/de/LC_MESSAGES/django.mo"
    home.prepare(translation.parent)
    translation.write_bytes(b"\xde\x12")
    before = everything()

    call_command("backup", backup)
    assert backup.stat().st_mode & 0o777 == 0o600
    translation.unlink()
    study.change_everything()
    assert "add --overwrite" in refusal("restore", backup)
    call_command("restore", backup, "--overwrite")

    assert everything() == before
    assert study.season.fixtures.get(kickoff=study.open_game.kickoff) == study.open_game
    assert translation.read_bytes() == b"\xde\x12"
    assert (settings.HOME / "secret_key").read_text() == settings.SECRET_KEY
    assert make_season("next").pk == deleted + 1
    saved = {table.name for table in tables.every_table()}
    assert set(connection.introspection.table_names()) == saved | {"django_migrations"}


def test_a_backup_is_of_one_instant_and_keeps_nobody_waiting(backup):
    season = make_season(games=1)
    Person(season).begin().finish()

    def take_part():
        Person(season).begin().finish()
        connection.close()

    def between_tables(stage, done):
        if done:
            others.submit(take_part).result(timeout=20)

    with ThreadPoolExecutor(1) as others:
        save(backup, between_tables)
    assert Answer.objects.count() > 30
    call_command("restore", backup, "--overwrite")
    assert (season.participants.count(), Ballot.objects.count(), Answer.objects.count()) == (
        1,
        1,
        1,
    )


def _damaged(whole):
    archive = zipfile.ZipFile(io.BytesIO(whole))
    parts = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(parts[MANIFEST])

    def changed(without="?", more=(), **said):
        kept = {name: content for name, content in parts.items() if without not in name}
        about = {MANIFEST: json.dumps(manifest | said)}
        return zipped(kept | about | dict(more), zipfile.ZIP_STORED)

    yield b"", "not a whole backup"
    yield whole[:-100], "not a whole backup"
    yield zipped({"answers.csv": ""}, zipfile.ZIP_STORED), f"it has no {MANIFEST}"
    for name in [*random.Random(0).sample(sorted(parts), 5), "secret_key"]:
        at = whole.index(parts[name]) + len(parts[name]) // 2
        yield whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :], "Bad CRC-32"
    yield changed("survey_answer"), "survey_answer has 0 rows, not 3"
    yield changed("survey_ballot", rows=manifest["rows"] | {"survey_ballot": 0}), "foreign key"
    yield changed(migrations=["survey.0099_later"], version="9.1"), "crowdsurvey 9.1"
    yield changed(rows="many"), "manifest cannot be read"
    yield changed(more={"locale/../../x": ""}, files=["locale/../../x"]), "no backup does"


def test_a_damaged_backup_is_refused_and_nothing_is_lost(backup, settings):
    season = make_season()
    Person(season).begin().finish()
    call_command("backup", backup)
    Person(season).begin().finish()
    (settings.HOME / "secret_key").write_text("the key in use")
    before = everything()
    for content, cause in _damaged(backup.read_bytes()):
        backup.write_bytes(content)
        assert cause in refusal("restore", backup, "--overwrite")
    assert everything() == before
    assert (settings.HOME / "secret_key").read_text() == "the key in use"
    assert not list(settings.HOME.glob(".*"))
    last = Answer.objects.aggregate(last=Max("pk"))["last"]
    Person(season).begin().answer()
    assert Answer.objects.filter(pk__gt=last).count() == 1


def test_restoring_under_another_secret_key_is_refused(backup, monkeypatch):
    make_season()
    call_command("backup", backup)
    monkeypatch.setenv("CROWDSURVEY_SECRET_KEY", "another")
    assert "is not the backup's key" in refusal("restore", backup, "--overwrite")


def test_only_a_whole_backup_of_something_replaces_only_a_backup(backup, monkeypatch):
    assert "no account or season" in refusal("backup", backup)
    make_season()
    backup.write_text("a thesis")
    assert "is not a backup" in refusal("backup", backup)
    backup.unlink()
    assert "No such file" in refusal("backup", backup / "in/no/folder.zip")
    call_command("backup", backup)
    call_command("backup", backup)
    good = backup.read_bytes()

    def fill_the_disk(self):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(tables.Table, "read", fill_the_disk)
    assert "No space left" in refusal("backup", backup)
    assert [(path, path.read_bytes()) for path in backup.parent.iterdir()] == [(backup, good)]
