"""Importing posts: the whole file is read first, staged in short steps, and published in one."""

from collections.abc import Callable, Iterator
from contextlib import closing, nullcontext
from functools import partial
from itertools import chain
from typing import IO

from django.core.exceptions import ValidationError

from crowdsurvey.exchange import bulk, errands
from crowdsurvey.exchange.imports import Kind, register
from crowdsurvey.exchange.jobs import Job, Options, Progress, Summary
from crowdsurvey.exchange.refusals import Refusal
from crowdsurvey.forecasts.wording import counted
from crowdsurvey.posts.cores import spread
from crowdsurvey.posts.findings import Finder, Findings
from crowdsurvey.posts.reading.files import LAYOUT, PostFile
from crowdsurvey.posts.reading.records import Account
from crowdsurvey.posts.spool import Spool
from crowdsurvey.posts.storing import Store, clear_leftovers
from crowdsurvey.seasons.locks import season_lock
from crowdsurvey.seasons.models import Season, validate_time_zone


def post_file(season: Season, file: IO[bytes], options: Options, progress: Progress) -> PostFile:
    try:
        if options.time_zone:
            validate_time_zone(options.time_zone)
    except ValidationError as error:
        raise Refusal(*error.messages) from None
    zone = options.time_zone or season.time_zone
    return PostFile(file, zone, options.date_order, partial(progress, "Reading"))


def import_posts(job: Job) -> Summary:
    if not job.season.fixtures.exists():
        raise Refusal("The season has no games for posts to be about. Import its fixtures first.")
    file = post_file(job.season, job.file, job.options, job.progress)
    account, summary, unmapped = Account(file), Summary("posts with a prediction"), 0
    with closing(Spool()) as spool:
        for findings in _findings(job, file):
            account.add(findings.tally)
            spool.add(findings)
            unmapped += findings.unmapped
        notes = account.notes()
        with nullcontext() if job.dry_run else bulk.tidied(partial(clear_leftovers, job.season)):
            store = _store(job, spool, summary)
    summary.notes = [f"Read {counted(account.posts, 'post')}. Only those that predict are kept."]
    for count, noun, fate in [
        (unmapped, "prediction", "about no coming game of this season"),
        (spool.repeats, "post", "whose id had come before in the file"),
        (store.clashes, "post", "whose id is stored with another text"),
    ]:
        if count:
            summary.notes.append(f"Left out {counted(count, noun)} {fate}.")
    summary.notes += notes
    return summary


def _findings(job: Job, file: PostFile) -> Iterator[Findings]:
    work = Finder(job.season).rows
    if job.upload_id is None:
        return spread(work, file.batches(), job.cores)
    # Only here, since loading Celery would slow the start of every command.
    from crowdsurvey.posts.tasks import read_posts

    outcomes = errands.share_out(job.upload_id, work, file.batches(), read_posts.delay)
    return map(Findings._make, outcomes)


def _store(job: Job, spool: Spool, summary: Summary) -> Store:
    store = Store(job.season, summary, job.dry_run)
    steps: Iterator[tuple[Callable[[], None], int]] = chain(
        ((partial(store.posts, rows), len(rows)) for rows in spool.posts()),
        ((partial(store.mentions, rows), len(rows)) for rows in spool.mentions()),
    )
    size, done = spool.size(), 0
    for step, rows in steps:
        # The lock keeps the step's games from being deleted under it.
        with nullcontext() if job.dry_run else season_lock(job.season.pk, shared=True):
            step()
        done += rows
        job.progress("Comparing" if job.dry_run else "Saving", done / size)
    if store.new_mentions:
        summary.changes.append(f"{counted(store.new_mentions, 'new mention')} for the naive count")
    if summary.alters and not job.dry_run:
        with job.publishing(summary):
            store.publish()
    return store


register("posts", Kind("Social posts", import_posts, lambda _: LAYOUT))
