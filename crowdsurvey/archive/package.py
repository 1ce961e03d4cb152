"""The zip: a Frictionless Data Package of CSV files, with a codebook."""

import hashlib
import json
import zipfile
from collections.abc import Callable, Iterator, Sequence
from importlib.metadata import version
from typing import IO, Any

from django.template.loader import render_to_string
from django.utils import timezone
from isal import isal_zlib

from crowdsurvey.archive import arrow
from crowdsurvey.archive.codebook import FORMAT_VERSION, REFERENCES, TABLES, Table
from crowdsurvey.provenance import chain
from crowdsurvey.provenance.states import stamp
from crowdsurvey.seasons.models import Season

Source = Callable[[str], Iterator[arrow.Batch]]
DESCRIPTOR = "datapackage.json"


class _Measured:
    """Counts and hashes what is written through it."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file, self.hash, self.bytes, self.rows = file, hashlib.sha256(), 0, 0

    def write(self, content: bytes) -> None:
        self.hash.update(content)
        self.bytes += self.file.write(content)

    def counting(self, batches: Iterator[arrow.Batch]) -> Iterator[arrow.Batch]:
        for batch in batches:
            self.rows += len(batch)
            yield batch


def new_part(archive: zipfile.ZipFile, path: str, *, force_zip64: bool = False) -> IO[bytes]:
    entry = zipfile.ZipInfo(path, timezone.now().timetuple()[:6])
    entry.compress_type = zipfile.ZIP_DEFLATED
    part = archive.open(entry, "w", force_zip64=force_zip64)
    # zipfile has no public way to choose its packer, and this one is several times as fast.
    part._compressor = isal_zlib.compressobj(1, wbits=-15)  # type: ignore[attr-defined]
    return part


def write_package(season: Season, names: Sequence[str], source: Source, file: IO[bytes]) -> None:
    resources = {}
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        # The answers go first, since other tables are being read meanwhile.
        for name in sorted(names, key=lambda name: name != "answers"):
            with new_part(archive, f"{name}.csv", force_zip64=True) as part:
                measured: Any = _Measured(part)
                arrow.write_csv(TABLES[name], measured.counting(source(name)), measured)
            resources[name] = _resource(TABLES[name], measured)
        head = chain.head(season)
        descriptor = {
            "profile": "tabular-data-package",
            "name": season.slug.lower(),
            "title": f"{season.name} (simulated data)" if season.simulated else season.name,
            "created": stamp(timezone.now()),
            "crowdsurvey": {
                "version": version("crowdsurvey"),
                "format": FORMAT_VERSION,
                "sealed_at": stamp(season.bookmark.at),
                "head": head and head.hash,
            },
            "resources": [resources[name] for name in names],
        }
        archive.writestr(DESCRIPTOR, json.dumps(descriptor, indent=2))
        archive.writestr("codebook.md", render_to_string("archive/codebook.txt", descriptor))


def _resource(table: Table, measured: _Measured) -> dict[str, Any]:
    schema: dict[str, Any] = {"fields": [vars(column) for column in table.columns]}
    if table.key:
        schema["primaryKey"] = list(table.key)
    if references := [
        {"fields": [name], "reference": {"resource": target, "fields": [field]}}
        for name, (target, field) in REFERENCES.items()
        if name in table.names and target != table.name
    ]:
        schema["foreignKeys"] = references
    return {
        "profile": "tabular-data-resource",
        "name": table.name,
        "description": table.description,
        "path": f"{table.name}.csv",
        "format": "csv",
        "mediatype": "text/csv",
        "encoding": "utf-8",
        "dialect": {"delimiter": ",", "quoteChar": '"', "doubleQuote": True},
        "rows": measured.rows,
        "bytes": measured.bytes,
        "hash": f"sha256:{measured.hash.hexdigest()}",
        "schema": schema,
    }
