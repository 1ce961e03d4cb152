"""Writing one whole, consistent export to a file."""

from collections.abc import Iterator
from typing import IO

from django.core.exceptions import ValidationError

from crowdsurvey.archive import arrow
from crowdsurvey.archive.codebook import PACKAGED, TABLES, TIDY
from crowdsurvey.archive.contents import Contents
from crowdsurvey.archive.package import write_package
from crowdsurvey.archive.threads import read_aside
from crowdsurvey.archive.workbook import write_workbook
from crowdsurvey.exchange.jobs import Progress
from crowdsurvey.provenance import chain
from crowdsurvey.provenance.sealing import settle
from crowdsurvey.seasons.models import Season

ATTEMPTS = 5


def write_export(
    season: Season,
    kind: str,
    file: IO[bytes],
    progress: Progress,
    *,
    table: str = "answers",
    with_contacts: bool = False,
) -> None:
    """A long transaction would hold up the form, so this starts again if the season changes."""
    for _ in range(ATTEMPTS):
        progress("Bringing forecasts and seals up to date", 0)
        settle(season)
        state = season.revision, chain.head(season)
        file.seek(0)
        file.truncate()
        try:
            _write(season, kind, file, progress, table, ["contacts"] * with_contacts)
        except Exception:
            if _state(season) == state:
                raise
        else:
            if _state(season) == state:
                return
    raise ValidationError("The season kept changing while it was exported. Try again shortly.")


def _state(season: Season) -> tuple[int, object]:
    return Season.objects.get(pk=season.pk).revision, chain.head(season)


def _write(
    season: Season, kind: str, file: IO[bytes], progress: Progress, table: str, extra: list[str]
) -> None:
    contents = Contents(season)
    # Reading these keeps only one core busy, so it goes on while the answers are written.
    names = ["ballots", "participants", "forecasts"] if kind in ("zip", "xlsx") else []

    def source(name: str) -> Iterator[arrow.Batch]:
        done = 0
        for batch in aside.get(name) or contents.batches(name):
            share = done / max(1, contents.most_answers) if name.endswith("answers") else 0
            progress(f"Writing {name.replace('_', ' ')}", min(1, share))
            done += len(batch)
            yield batch

    with read_aside({name: contents.batches(name) for name in names}) as aside:
        if kind == "zip":
            write_package(season, PACKAGED + extra, source, file)
        elif kind == "xlsx":
            write_workbook(season, TIDY + extra, source, file)
        elif kind == "csv":
            arrow.write_csv(TABLES[table], source(table), file)
        else:
            about = {"season": season.name, "simulated": str(season.simulated).lower()}
            arrow.write_parquet(TABLES[table], source(table), file, about)
