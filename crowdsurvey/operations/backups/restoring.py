"""Putting a backup in the place of everything, or changing nothing."""

import os
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import PurePosixPath
from typing import IO, Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError

from crowdsurvey import home
from crowdsurvey.exchange.jobs import Progress
from crowdsurvey.operations.backups import database
from crowdsurvey.operations.backups.file import FORMAT, Damaged, Manifest, Reader, reading
from crowdsurvey.operations.backups.saving import has_data
from crowdsurvey.operations.backups.tables import MOST_ROWS, Table, every_table


def restore(file: IO[bytes], progress: Progress, *, overwrite: bool) -> Manifest:
    try:
        with reading(file) as backup, home.in_use(settings.HOME, alone=True):
            tables = every_table()
            _check(backup, tables, overwrite)
            _replace(backup, tables, progress)
            return backup.manifest
    except home.Busy:
        cause = "crowdsurvey is running. Stop every part of it first."
    except Damaged as error:
        cause = f"The file is not a whole backup: {error}."
    except (DataError, IntegrityError) as error:
        cause = f"The database refused the backup's rows: {str(error).splitlines()[0]}"
    raise ValidationError(f"Nothing was restored. {cause}")


def _check(backup: Reader, tables: list[Table], overwrite: bool) -> None:
    about = backup.manifest
    ours = FORMAT, database.migrations(), {table.name for table in tables}
    if (about.format, about.migrations, set(about.rows)) != ours:
        raise ValidationError(
            f"The backup has other tables than this version. Restore it with crowdsurvey "
            f"{about.version}, which made it, and then upgrade."
        )
    for name in about.files:
        parts = PurePosixPath(name).parts
        translation = len(parts) > 1 and parts[0] == home.LOCALE and ".." not in parts
        if name != home.SECRET_KEY and not translation:
            raise Damaged(f"it holds a file that no backup does, {name!r}")
    key = backup.file(home.SECRET_KEY)
    if os.environ.get("CROWDSURVEY_SECRET_KEY", "").encode() not in (b"", key):
        raise ValidationError(
            "CROWDSURVEY_SECRET_KEY is not the backup's key, so no participant would be "
            f"recognised. Unset it, or set it to what `unzip -p FILE {home.SECRET_KEY}` prints."
        )
    if database.others_are_connected():
        raise home.Busy
    if has_data() and not overwrite:
        raise ValidationError(
            "This installation has accounts or seasons. To replace them all, add --overwrite."
        )


def _replace(backup: Reader, tables: list[Table], progress: Progress) -> None:
    about, done = backup.manifest, 0

    def batches(table: Table) -> Iterator[Any]:
        nonlocal done
        for batch in backup.batches(table.name, table.schema, MOST_ROWS):
            yield batch
            done += len(batch)
            progress("Restoring", done / max(done, sum(about.rows.values())))

    # The files are written first, and take their places only once the database has committed.
    with ExitStack() as files:
        for name in about.files:
            path = settings.HOME / name
            path.parent.mkdir(parents=True, exist_ok=True)
            file = files.enter_context(home.replacing(path))
            file.write(backup.file(name))
            file.flush()
        with database.emptied(tables, about.last_ids):
            for table in tables:
                table.write(batches(table))
