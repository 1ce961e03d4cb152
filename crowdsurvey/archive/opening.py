"""Opening a data package that anybody may have made or altered."""

import hashlib
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

import pyarrow as pa
from django.core.exceptions import ValidationError

from crowdsurvey import zips
from crowdsurvey.archive import arrow
from crowdsurvey.archive.codebook import FORMAT_VERSION, PACKAGED, TABLES
from crowdsurvey.archive.package import DESCRIPTOR

MOST_BYTES = 10_000_000_000
MOST_PACKING = 100
SMALL_BYTES = 10_000_000


class Package:
    """Its files match their checksums."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        if (
            DESCRIPTOR not in archive.namelist()
            or archive.getinfo(DESCRIPTOR).file_size > SMALL_BYTES
        ):
            raise ValidationError(f"The zip has no {DESCRIPTOR}, so it is not an export.")
        try:
            descriptor = json.loads(zips.read(archive, DESCRIPTOR))
            about = descriptor["crowdsurvey"]
            self.version, self.head = str(about["version"]), about["head"]
            if about["format"] != FORMAT_VERSION:
                raise ValidationError(f"It needs crowdsurvey {self.version}, which wrote it.")
            self.sealed_at = datetime.fromisoformat(about["sealed_at"])
            listed = {each["name"]: each for each in descriptor["resources"]}
            self.rows = {name: int(listed[name]["rows"]) for name in PACKAGED}
            hashes = {name: listed[name]["hash"] for name in PACKAGED}
        except (LookupError, TypeError, ValueError, RecursionError) as error:
            raise ValidationError(
                f"{DESCRIPTOR} is not a crowdsurvey export's: {error!r}."
            ) from None
        for name, stated in hashes.items():
            if f"{name}.csv" not in archive.namelist():
                raise ValidationError(f"The zip has no {name}.csv.")
            with archive.open(f"{name}.csv") as part:
                if f"sha256:{hashlib.file_digest(part, 'sha256').hexdigest()}" != stated:  # type: ignore[call-overload]
                    raise ValidationError(f"{name}.csv has been changed: its checksum differs.")

    def batches(self, name: str) -> Iterator[arrow.Batch]:
        count = 0
        try:
            with self._archive.open(f"{name}.csv") as part:
                for batch in arrow.read_csv(TABLES[name], part):
                    count += len(batch)
                    yield batch
        except pa.ArrowException as error:
            raise ValidationError(f"{name}.csv cannot be read: {error}") from None
        if count != self.rows[name]:
            raise ValidationError(f"{name}.csv has {count:,} rows, not {self.rows[name]:,}.")

    def records(self, name: str) -> Iterator[dict[str, Any]]:
        for batch in self.batches(name):
            yield from batch.to_pylist()


@contextmanager
def open_package(path: Path) -> Iterator[Package]:
    try:
        with zipfile.ZipFile(path) as archive:
            size = zips.unpacked_size(archive)
            if size > min(MOST_BYTES, max(SMALL_BYTES, MOST_PACKING * path.stat().st_size)):
                raise ValidationError(
                    f"It unpacks to over {MOST_PACKING} times its size, or 10 GB."
                )
            yield Package(archive)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise ValidationError(f"{path.name} is not a whole zip file: {error}.") from None
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise ValidationError(f"{path} cannot be read: {error.strerror}.") from None
