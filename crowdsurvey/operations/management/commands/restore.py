import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from django.core.management import CommandError, CommandParser

from crowdsurvey import commands


@contextmanager
def _opened(name: str) -> Iterator[IO[bytes]]:
    try:
        file = TemporaryFile() if name == "-" else Path(name).open("rb")  # noqa: SIM115
    except OSError as error:
        raise CommandError(f"{name} cannot be read: {error.strerror}.") from error
    with file:
        if name == "-":
            shutil.copyfileobj(sys.stdin.buffer, file)  # A zip is read from its end.
        yield file


class Command(commands.Command):
    help = "Put a backup into this installation, on SQLite or PostgreSQL. Stop the server first."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", help="a file made by backup, or - for standard input")
        parser.add_argument("--overwrite", action="store_true", help="replace all that is here")

    def handle(self, *args: Any, file: str, overwrite: bool, **options: Any) -> None:
        from crowdsurvey.operations.backups.restoring import restore

        with _opened(file) as backup, commands.progress_bar() as progress:
            restored = restore(backup, progress, overwrite=overwrite)
        self.stdout.write(f"Restored {restored}, as they were at {restored.made_at}.")
