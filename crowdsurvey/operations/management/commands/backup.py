from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from crowdsurvey import commands


class Command(commands.Command):
    help = "Save the whole installation to one file. The server may go on running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("out", type=Path, help="the file to write, such as backup.zip")

    def handle(self, *args: Any, out: Path, **options: Any) -> None:
        from crowdsurvey.operations.backups.saving import save

        try:
            with commands.progress_bar() as progress:
                saved = save(out, progress)
        except OSError as error:
            raise CommandError(f"{out} was not written: {error.strerror}.") from error
        self.stdout.write(
            f"Saved {saved} to {out}. It holds the secret key and personal data: keep it private."
        )
