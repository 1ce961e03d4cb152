"""An upload's course: stored, checked by a dry run, confirmed, imported."""

import logging
import time
from contextlib import suppress
from dataclasses import asdict
from datetime import timedelta
from tempfile import TemporaryFile
from typing import IO, Any

from django.db import InterfaceError, OperationalError
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from crowdsurvey.exchange import sources
from crowdsurvey.exchange.imports import run_import
from crowdsurvey.exchange.jobs import Job, Options, Progress
from crowdsurvey.exchange.models import Part, Upload
from crowdsurvey.exchange.refusals import Question, Refusal
from crowdsurvey.exchange.turns import Busy, import_turn
from crowdsurvey.seasons.models import Season

State = Upload.State
logger = logging.getLogger(__name__)

KEPT_FOR = timedelta(days=1)
MOST_ATTEMPTS = 3
PART_BYTES = 2 * sources.MEGABYTE
SMALL_BYTES = sources.MEGABYTE
SMALL_PACKED_BYTES = SMALL_BYTES // 20


def receive(season: Season, kind: str, file: IO[bytes], name: str, actor: str) -> Upload:
    """Store a file, and start its check."""
    small = sources.size_of(file) <= (
        SMALL_PACKED_BYTES if sources.is_packed(file) else SMALL_BYTES
    )
    upload = season.uploads.create(kind=kind, file_name=name, actor=actor, small=small)
    while content := file.read(PART_BYTES):
        upload.parts.create(content=content)
    _start(upload, State.RECEIVING, State.CHECKING)
    return upload


def answer(upload: Upload, options: dict[str, Any]) -> None:
    _start(upload, State.ASKING, State.CHECKING, options=upload.options | options)


def confirm(upload: Upload, actor: str) -> None:
    _start(upload, State.READY, State.IMPORTING, actor=actor)


def discard(upload: Upload) -> None:
    if Upload.objects.filter(pk=upload.pk, state__in=Upload.IDLE).update(state=State.DROPPED):
        _drop_bytes(upload)


def waiting() -> list[int]:
    """The uploads to `run`. One that is running is listed too, since its worker may have died."""
    unwanted = Q(pk__in=Part.objects.values("upload")) & ~Q(state__in=Upload.IDLE)
    due = Upload.objects.filter(Q(state__in=Upload.WORKING) | unwanted) | _expired()
    return list(due.order_by("pk").values_list("pk", flat=True))


def run(upload_id: int) -> None:
    """Do whatever the upload is waiting for, unless an import into its season is under way."""
    upload = Upload.objects.filter(pk=upload_id).select_related("season").first()
    if upload is None:
        return
    if upload.state in Upload.WORKING:
        with suppress(Busy), import_turn(upload.season.slug, wait=False):
            # With the turn in hand, a working state means that nobody is doing the work.
            if _still(upload).update(attempts=F("attempts") + 1):
                upload.refresh_from_db()
                _still(upload).update(progress="", **_outcome(upload))
    _expired().filter(pk=upload_id).update(state=State.DROPPED)
    upload.refresh_from_db(fields=["state"])
    if upload.state not in Upload.WORKING + Upload.IDLE:
        _drop_bytes(upload)


def _start(upload: Upload, before: str, after: str, **fields: Any) -> None:
    # Conditional, so that a second click does nothing.
    unmoved = Upload.objects.filter(pk=upload.pk, state=before)
    if unmoved.update(state=after, attempts=0, **fields) and upload.small:
        run(upload.pk)


def _still(upload: Upload) -> QuerySet[Upload]:
    return Upload.objects.filter(pk=upload.pk, state=upload.state)


def _expired() -> QuerySet[Upload]:
    return Upload.objects.filter(state__in=Upload.IDLE, at__lt=timezone.now() - KEPT_FOR)


def _outcome(upload: Upload) -> dict[str, Any]:
    """Run the import, or its dry run, and give the fields that record how it went."""
    dry_run = upload.state == State.CHECKING
    try:
        if upload.attempts > MOST_ATTEMPTS:
            raise Refusal(f"The work was cut off {MOST_ATTEMPTS} times. See the worker's log.")
        with TemporaryFile() as file:
            for part in upload.parts.values_list("pk", flat=True):
                file.write(Part.objects.get(pk=part).content)
            options, progress = Options(**upload.options), _reporter(upload)
            job = Job(upload.season, file, str(upload), upload.actor, options, dry_run, progress)
            summary = run_import(upload.kind, job)
    except Question as question:
        return {"state": State.ASKING, "refusal": str(question), "question": question.option}
    except Refusal as refusal:
        return {"state": State.REFUSED, "refusal": str(refusal)}
    except (InterfaceError, OperationalError):
        raise  # The database may be back for the next attempt.
    except Exception:
        logger.exception("Upload %s failed", upload.pk)
        return {"state": State.REFUSED, "refusal": "The import failed. See the server's log."}
    checked = State.READY if summary.alters else State.UNCHANGED
    return {"state": checked if dry_run else State.DONE, "summary": asdict(summary), "refusal": ""}


def _reporter(upload: Upload) -> Progress:
    last = time.monotonic()

    def report(stage: str, done: float) -> None:
        nonlocal last
        if time.monotonic() - last > 1:
            _still(upload).update(progress=f"{stage}: {done:.0%}")
            last = time.monotonic()

    return report


def _drop_bytes(upload: Upload) -> None:
    # One part a transaction, so that answers are never kept waiting.
    for part in upload.parts.values_list("pk", flat=True):
        Part.objects.filter(pk=part).delete()
