"""What the import commands share."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import fields, replace
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryFile
from typing import IO, Any

from django.core.management import CommandError, CommandParser
from tqdm import tqdm

from crowdsurvey.commands import Command, find_season
from crowdsurvey.exchange.imports import run_import
from crowdsurvey.exchange.jobs import Job, Options, Summary
from crowdsurvey.exchange.refusals import Question, Refusal
from crowdsurvey.exchange.turns import import_turn
from crowdsurvey.forecasts.refresh import refresh
from crowdsurvey.seasons.audit import COMMAND_LINE
from crowdsurvey.seasons.models import Season

LINES_SHOWN = 20
ADVICE = {
    "year": "Add --year with the year in which the season starts.",
    "name": "Give it with --name.",
    "date_order": "Add --date-order day-first or --date-order month-first.",
    "time_zone": "Add --time-zone with a name such as Europe/Berlin.",
    "columns": 'Say which column is which, as in --column home=Hosts --column "time=Starts at".\n'
    "With --column week= the weeks follow from the dates.",
    "week": "Add --week with its number or name.",
    "shares": "Add --shares proportions if so, or else --shares percentages.",
    "knowledge_codes": 'For example: --knowledge-codes "5=extremely,4=very,0=blank".',
}


def advised(refusal: Refusal) -> str:
    """The refusal, with the option that answers it if it is a question."""
    return f"{refusal}\n{ADVICE[refusal.option]}" if isinstance(refusal, Question) else str(refusal)


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class ImportCommand(Command):
    kind: str
    file_help = "a CSV or xlsx file, plain or packed"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("season", help="the season's slug")
        parser.add_argument("file", type=Path, help=self.file_help)
        parser.add_argument(
            "--dry-run", action="store_true", help="say what would change, and change nothing"
        )

    def season(self, slug: str) -> Season:
        return find_season(slug)

    def given(self, season: Season, options: dict[str, Any]) -> Options:
        return Options(**{field.name: options.get(field.name) for field in fields(Options)})

    def finish(self, job: Job, summary: Summary) -> None:
        """Called once the file has been imported."""

    def handle(self, *args: Any, **options: Any) -> None:
        path, dry_run = Path(options["file"]), options["dry_run"]
        bar = tqdm(total=1, disable=None, leave=False, bar_format="{l_bar}{bar}| {elapsed}")

        def progress(stage: str, done: float) -> None:
            bar.set_description(stage, refresh=False)
            bar.update(done - bar.n)

        with bar:
            progress("Waiting for another import", 0)
            with ExitStack() as stack:
                file, second = stack.enter_context(opened(path)), options.get("participants")
                second = second and stack.enter_context(opened(Path(second)))
                stack.enter_context(import_turn(options["season"], wait=True))
                season = self.season(options["season"])
                # A file's name may hold bytes that are not text.
                name = path.name.encode(errors="replace").decode()
                try:
                    given = self.given(season, options)
                    job = Job(season, file, name, COMMAND_LINE, given, dry_run, progress, second)
                    summary = run_import(self.kind, replace(job, cores=usable_cores()))
                except Refusal as refusal:
                    raise CommandError(f"{name} was not imported.\n{advised(refusal)}") from None
            if not dry_run:
                self.finish(job, summary)
            bar.clear()
            self.report(summary, dry_run)
            if not dry_run:
                bar.set_description("Updating the forecasts")
                refresh(season)

    def report(self, summary: Summary, dry_run: bool) -> None:
        lines = [f"{summary.subject[0].upper()}{summary.subject[1:]}: {summary.counts}."]
        shown = summary.changes if dry_run else summary.changes[:LINES_SHOWN]
        lines += [f"  {change}" for change in shown]
        if hidden := len(summary.changes) - len(shown):
            lines.append(f"  and {hidden:,} more")
        lines += summary.notes
        if dry_run:
            lines.append("This was a dry run: nothing was saved.")
        encoding = getattr(self.stdout, "encoding", None) or "utf-8"
        self.stdout.write("\n".join(lines).encode(encoding, "backslashreplace").decode(encoding))
        self.stdout.flush()


@contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    try:
        file = path.open("rb")
    except OSError as error:
        raise CommandError(f"{path} cannot be read: {error.strerror}.") from None
    with file:
        if file.seekable():
            yield file
            return
        with TemporaryFile() as copy:  # Of a pipe, which cannot be read twice.
            copyfileobj(file, copy)
            yield copy
