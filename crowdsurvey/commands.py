"""What every command shares: a ready database, a season argument and report formats."""

import csv
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError, CommandParser, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock
from tqdm import tqdm

from crowdsurvey.outages import outage
from crowdsurvey.seasons.models import Season
from crowdsurvey.spreadsheets import as_text


def migrate_if_needed() -> None:
    with FileLock(settings.HOME / "migrate.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            with _alone_among_hosts():
                call_command("migrate", verbosity=0, skip_checks=True)


@contextmanager
def _alone_among_hosts() -> Iterator[None]:
    if connection.vendor != "postgresql":
        yield
        return
    # Closing a connection of its own frees the lock, whatever became of the migration's.
    with closing(connection.copy()) as holder:
        holder.cursor().execute("SELECT pg_advisory_lock(0, 0)")
        yield


def find_season(slug: str) -> Season:
    try:
        return Season.objects.get(slug=slug)
    except Season.DoesNotExist:
        known = ", ".join(Season.objects.values_list("slug", flat=True))
        advice = f"The seasons are: {known}." if known else "Create one with import_fixtures."
        raise CommandError(f"There is no season “{slug}”. {advice}") from None


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float], None]]:
    """Gives a function that takes a stage and how much of it is done. Shows only on a terminal."""
    with tqdm(total=1, disable=None, leave=False, bar_format="{l_bar}{bar}| {elapsed}") as bar:

        def progress(stage: str, done: float) -> None:
            bar.set_description(stage, refresh=not bar.disable and not bar.desc.startswith(stage))
            bar.update(done - bar.n)

        yield progress


class Command(BaseCommand):
    """Works on an empty installation, and reports a refusal as one message."""

    requires_system_checks = []
    suppressed_base_arguments = {"--settings", "--pythonpath", "--force-color", "--verbosity"}

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            migrate_if_needed()
            return super().execute(*args, **options)
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from error
        except Exception as error:
            if cause := outage(error):
                raise CommandError(cause) from error
            raise


class ReportCommand(Command):
    """Prints rows about one season as a table, JSON or CSV."""

    columns: Sequence[str]
    not_in_the_table: Sequence[str] = ()
    """Columns that would make it too wide for a terminal."""

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("season", help="the season's slug")
        parser.add_argument("--format", choices=["table", "json", "csv"], default="table")

    def rows(self, season: Season, options: dict[str, Any]) -> Sequence[Mapping[str, Any]]:
        raise NotImplementedError

    def handle(self, *args: Any, **options: Any) -> None:
        rows = self.rows(find_season(options["season"]), options)
        left_out = self.not_in_the_table if options["format"] == "table" else ()
        columns = [column for column in self.columns if column not in left_out]
        cells = [[row[column] for column in columns] for row in rows]
        if options["format"] == "json":
            objects = [dict(zip(columns, line, strict=True)) for line in cells]
            self.stdout.write(json.dumps(objects, indent=2))
        elif options["format"] == "csv":
            writer = csv.writer(self.stdout, lineterminator="\n")
            writer.writerows([columns, *([as_text(cell) for cell in line] for line in cells)])
        else:
            from tabulate import tabulate

            self.stdout.write(tabulate(cells, columns, floatfmt=".4g"))
