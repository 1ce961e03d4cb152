"""An upload's course: stored, checked by a dry run, confirmed, imported."""

import logging
import time
from contextlib import suppress
from dataclasses import asdict, replace
from datetime import timedelta
from tempfile import TemporaryFile
from typing import IO, Any

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from crowdsurvey import outages
from crowdsurvey.exchange import bulk, sources
from crowdsurvey.exchange.imports import run_import
from crowdsurvey.exchange.jobs import Job, Options, Progress
from crowdsurvey.exchange.mappings.outline import outline
from crowdsurvey.exchange.models import Part, Upload
from crowdsurvey.exchange.refusals import Question, Refusal
from crowdsurvey.exchange.turns import Busy, import_turn
from crowdsurvey.seasons.models import Season

State = Upload.State
logger = logging.getLogger(__name__)

KEPT_FOR = timedelta(days=1)
MAPPING = "mapping"
"""The question whose answer is a whole mapping."""
MOST_ATTEMPTS = 3
PART_BYTES = 2 * sources.MEGABYTE
SMALL_BYTES = sources.MEGABYTE
SMALL_PACKED_BYTES = SMALL_BYTES // 20


def receive(
    season: Season,
    kind: str,
    file: IO[bytes],
    name: str,
    actor: str,
    *,
    participants_file: IO[bytes] | None = None,
    **options: Any,
) -> Upload:
    """Store a file, and start its check."""
    files = [file, participants_file] if participants_file else [file]
    small = all(
        sources.size_of(each) <= (SMALL_PACKED_BYTES if sources.is_packed(each) else SMALL_BYTES)
        for each in files
    )
    upload = season.uploads.create(
        kind=kind, file_name=name, actor=actor, small=small, options=options
    )
    try:
        for each in files:
            while content := each.read(PART_BYTES):
                outages.require_room()
                upload.parts.create(content=content, second=each is not file)
    except OSError:
        discard(upload)
        raise
    _start(upload, State.RECEIVING, State.CHECKING)
    return upload


def answer(upload: Upload, options: dict[str, Any]) -> None:
    _start(upload, State.ASKING, State.CHECKING, options=upload.options | options)


def reopen_mapping(upload: Upload) -> None:
    waiting = Upload.objects.filter(pk=upload.pk, state__in=[State.READY, State.ASKING])
    waiting.exclude(outline={}).update(state=State.ASKING, question=MAPPING, refusal="")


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
        with TemporaryFile() as file, TemporaryFile() as second:
            for pk, in_second in upload.parts.values_list("pk", "second"):
                (second if in_second else file).write(Part.objects.get(pk=pk).content)
            options, progress = Options(**upload.options), _reporter(upload)
            job = Job(upload.season, file, str(upload), upload.actor, options, dry_run, progress)
            job = replace(job, participants_file=second if second.tell() else None)
            job = replace(job, upload_id=None if upload.small else upload.pk)
            if options.mapping is not None and not upload.outline:
                upload.outline = outline(job)
                _still(upload).update(outline=upload.outline)
            if options.mapping == {}:
                raise Question("", MAPPING)
            summary = run_import(upload.kind, job)
    except Question as question:
        asked = {"refusal": str(question), "question": question.option, "summary": question.offer}
        return {"state": State.ASKING, **asked}
    except Refusal as refusal:
        if dry_run and upload.outline:  # The fault may be the mapping's, which can be mended.
            return {"state": State.ASKING, "refusal": str(refusal), "question": MAPPING}
        return {"state": State.REFUSED, "refusal": str(refusal)}
    except Exception as error:
        if outages.disk_is_full(error):
            return {"state": State.REFUSED, "refusal": outages.DISK_FULL}
        if outages.outage(error):
            raise  # The database may be back for the next attempt.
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
    Upload.objects.filter(pk=upload.pk).update(outline={})
    upload.errands.all().delete()
    bulk.delete_gradually(upload.parts.all(), at_once=1)
