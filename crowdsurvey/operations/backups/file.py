"""The backup's layout: a zip of a manifest, the home folder's files, and tables in Arrow parts."""

import json
import os
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import IO, Any

import pyarrow as pa

from crowdsurvey import zips
from crowdsurvey.forecasts.wording import counted
from crowdsurvey.seasons.models import Season
from crowdsurvey.survey.models import Answer, Participant

MANIFEST = "crowdsurvey-backup.json"
FORMAT = 1
PART_BYTES = 4_000_000
MOST_PACKING = 50
"""A part that would pack better is kept plain, so that no true backup is taken for a bomb."""
MOST_MANIFEST_BYTES = 1_000_000


class Damaged(Exception):
    """The file is not a whole backup."""


@dataclass
class Manifest:
    version: str
    made_at: str
    migrations: list[str]
    rows: dict[str, int]
    last_ids: dict[str, int]
    """The highest that each table ever gave out: a deleted season's id must not come back."""
    files: list[str]
    format: int = FORMAT

    def __str__(self) -> str:
        counts = {"season": Season, "participant": Participant, "answer": Answer}
        return ", ".join(counted(self.rows[m._meta.db_table], n) for n, m in counts.items())


class Writer:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive

    def table(self, name: str, batches: Iterable[Any]) -> int:
        """Returns the number of rows."""
        rows, size, held = 0, 0, []
        for batch in batches:
            held.append(batch)
            rows, size = rows + len(batch), size + batch.nbytes
            if size >= PART_BYTES:
                self._part(f"tables/{name}/{rows:012}.arrows", held)
                size, held = 0, []
        if held:
            self._part(f"tables/{name}/{rows:012}.arrows", held)
        return rows

    def _part(self, name: str, batches: list[Any]) -> None:
        sink = pa.BufferOutputStream()
        with pa.ipc.new_stream(sink, batches[0].schema) as stream:
            for batch in batches:
                stream.write_batch(batch)
        plain = sink.getvalue()
        packed = pa.compress(plain, "zstd", asbytes=True)
        if len(plain) <= MOST_PACKING * len(packed):
            self.file(f"{name}.zst", packed)
        else:
            self.file(name, plain.to_pybytes())

    def file(self, name: str, content: bytes) -> None:
        self._archive.writestr(name, content)

    def finish(self, manifest: Manifest) -> None:
        self.file(MANIFEST, json.dumps(asdict(manifest), indent=1).encode())


class Reader:
    """Every part is checked against its CRC as it is read."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive, self._names = archive, set(archive.namelist())
        try:
            self.manifest = about = Manifest(
                **json.loads(self.file(MANIFEST)[:MOST_MANIFEST_BYTES])
            )
            counts = [*about.rows.values(), *about.last_ids.values()]
            texts = [about.version, about.made_at, *about.migrations, *about.files]
            if {*map(type, counts)} != {int} or {*map(type, texts)} != {str}:
                raise TypeError
        except (AttributeError, TypeError, ValueError, RecursionError):
            raise Damaged("its manifest cannot be read") from None

    def file(self, name: str) -> bytes:
        if name not in self._names:
            raise Damaged(f"it has no {name}")
        with _zip_faults():
            return zips.read(self._archive, name)

    def batches(self, table: str, schema: Any, most_rows: int) -> Iterator[Any]:
        rows = 0
        for name in sorted(n for n in self._names if n.startswith(f"tables/{table}/")):
            try:
                content = self.file(name)
                for batch in pa.ipc.open_stream(_unpack(content) if ".zst" in name else content):
                    if batch.schema != schema or len(batch) > most_rows:
                        raise Damaged(f"{name} does not fit this version's table")
                    batch.validate(full=True)
                    rows += len(batch)
                    yield batch
            except (pa.ArrowException, OSError) as error:
                raise Damaged(f"{name} cannot be read ({error})") from None
        if rows != self.manifest.rows[table]:
            raise Damaged(f"{table} has {rows:,} rows, not {self.manifest.rows[table]:,}")


def _unpack(packed: bytes) -> bytearray:
    plain = bytearray()
    with pa.CompressedInputStream(pa.BufferReader(packed), "zstd") as stream:
        while block := stream.read(PART_BYTES):
            plain += block
            if len(plain) > MOST_PACKING * len(packed):
                raise Damaged(f"a part unpacks to more than {MOST_PACKING} times its size")
    return plain


@contextmanager
def _zip_faults() -> Iterator[None]:
    """`zipfile` has no one error for a broken file."""
    try:
        yield
    except (zipfile.BadZipFile, EOFError, NotImplementedError, OSError, ValueError) as error:
        raise Damaged(str(error) or "it is cut short") from None


@contextmanager
def reading(file: IO[bytes]) -> Iterator[Reader]:
    with _zip_faults():
        archive = zipfile.ZipFile(file)
        size = zips.unpacked_size(archive)
    with archive:
        stored = all(part.compress_type == zipfile.ZIP_STORED for part in archive.infolist())
        if not stored or size > file.seek(0, os.SEEK_END):
            raise Damaged("it was not written by `crowdsurvey backup`, or has been packed again")
        yield Reader(archive)


def is_backup(path: Path) -> bool:
    try:
        with path.open("rb") as file, reading(file):
            return True
    except Damaged:
        return False
