"""An export's course: asked for on a page or by the API, written by the worker, then downloaded."""

import hashlib
import logging
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from tempfile import TemporaryFile

from django.core.exceptions import ValidationError
from django.db.models import F, QuerySet
from django.utils import timezone

from crowdsurvey import outages
from crowdsurvey.archive.models import Export, Piece
from crowdsurvey.exchange import bulk
from crowdsurvey.exchange.turns import Busy, import_turn
from crowdsurvey.seasons import audit
from crowdsurvey.seasons.models import Season

logger = logging.getLogger(__name__)
State = Export.State

KEPT_FOR = timedelta(days=1)
MOST_KEPT = 10
MOST_ATTEMPTS = 3
PIECE_BYTES = 2_000_000


def start(season: Season, kind: str, actor: str, table: str = "answers") -> Export:
    """The same request, made while the first is still waiting, shares its file."""
    wanted = {"kind": kind, "table": table if kind in ("csv", "parquet") else "answers"}
    if waiting_already := season.exports.filter(state=State.WAITING, **wanted).first():
        return waiting_already
    export = season.exports.create(actor=actor, **wanted)
    audit.log(season, actor, f"Exported {export}.")
    return export


def waiting() -> QuerySet[Export]:
    """One that is being written is listed too, since its worker may have died."""
    return Export.objects.filter(state=State.WAITING)


def run(export_id: int) -> None:
    export = waiting().filter(pk=export_id).select_related("season").first()
    if export is None:
        return
    # With the turn in hand, a waiting state means that nobody is doing the work.
    with suppress(Busy), import_turn(f"{export.season.slug} export", wait=False):
        row = waiting().filter(pk=export_id)
        if not row.update(attempts=F("attempts") + 1):
            return
        try:
            if row.filter(attempts__gt=MOST_ATTEMPTS).exists():
                raise ValidationError(f"The work was cut off {MOST_ATTEMPTS} times.")
            _write(export, row)
        except ValidationError as error:
            row.update(state=State.FAILED, progress=error.message)
        except Exception as error:
            if outages.disk_is_full(error):
                _drop_bytes(export)
                row.update(state=State.FAILED, progress=outages.DISK_FULL)
            elif outages.outage(error):
                raise  # The database may be back for the next attempt.
            elif row.update(state=State.FAILED, progress="It failed. See the server's log."):
                logger.exception("Export %s failed", export_id)


def _write(export: Export, row: QuerySet[Export]) -> None:
    from crowdsurvey.archive.writing import write_export  # Arrow is slow to load.

    told = 0.0

    def progress(stage: str, done: float) -> None:
        nonlocal told
        if time.monotonic() - told > 1:
            row.update(progress=f"{stage}: {done:.0%}" if done else stage)
            told = time.monotonic()

    with TemporaryFile() as file:
        write_export(export.season, export.kind, file, progress, table=export.table)
        file.seek(0)
        _drop_bytes(export)
        checksum = hashlib.sha256()
        while piece := file.read(PIECE_BYTES):
            checksum.update(piece)
            outages.require_room()
            export.pieces.create(content=piece)
        row.update(state=State.READY, progress="", size=file.tell(), sha256=checksum.hexdigest())


def content(export: Export) -> Iterator[bytes]:
    for pk in export.pieces.values_list("pk", flat=True):
        yield bytes(Piece.objects.get(pk=pk).content)


def forget_old() -> None:
    finished = Export.objects.exclude(state=State.WAITING)
    for export in finished.filter(state=State.FAILED, pieces__isnull=False).distinct():
        _drop_bytes(export)
    old = list(finished.filter(at__lt=timezone.now() - KEPT_FOR))
    for season in set(finished.values_list("season", flat=True)):
        old += finished.filter(season=season)[MOST_KEPT:]
    for export in set(old):
        # From now on it is not offered, so nobody gets a part of it.
        finished.filter(pk=export.pk).update(state=State.FAILED, progress="It has expired.")
        _drop_bytes(export)
        export.delete()


def _drop_bytes(export: Export) -> None:
    bulk.delete_gradually(export.pieces.all(), at_once=1)
