"""Making a backup, while people go on answering."""

import zipfile
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils import timezone

from crowdsurvey import home
from crowdsurvey.accounts.models import User
from crowdsurvey.operations.backups import database
from crowdsurvey.operations.backups.file import Manifest, Writer, is_backup
from crowdsurvey.operations.backups.tables import every_table
from crowdsurvey.seasons.models import Season


def has_data() -> bool:
    return Season.objects.exists() or User.objects.exists()


def _own_files() -> dict[str, bytes]:
    translations = (path for path in (settings.HOME / home.LOCALE).rglob("*") if path.is_file())
    files = {path.relative_to(settings.HOME).as_posix(): path.read_bytes() for path in translations}
    return files | {home.SECRET_KEY: settings.SECRET_KEY.encode()}


def save(path: Path, progress: Callable[[str, float], None]) -> Manifest:
    if not has_data():
        # A scheduled job that lacks the server's variables must not replace a good backup.
        raise ValidationError(
            "There is no account or season to back up. Check CROWDSURVEY_HOME and DATABASE_URL."
        )
    if path.exists() and not (path.is_file() and is_backup(path)):
        raise ValidationError(f"{path} is there already, and is not a backup. Choose another name.")
    tables, files, rows = every_table(), _own_files(), {}
    with home.replacing(path) as file, zipfile.ZipFile(file, "w") as archive, database.snapshot():
        writer, made_at = Writer(archive), timezone.now().isoformat(timespec="seconds")
        for done, table in enumerate(tables):
            progress("Saving", done / len(tables))
            rows[table.name] = writer.table(table.name, table.read())
        for name, content in files.items():
            writer.file(name, content)
        last_ids = {table.name: database.last_id(table) for table in tables if table.numbered}
        manifest = Manifest(
            version("crowdsurvey"), made_at, database.migrations(), rows, last_ids, list(files)
        )
        writer.finish(manifest)
    return manifest
