import os
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.management import CommandError, CommandParser

from crowdsurvey import commands
from crowdsurvey.archive.codebook import TIDY
from crowdsurvey.archive.models import Export
from crowdsurvey.archive.writing import write_export
from crowdsurvey.seasons import audit


class Command(commands.Command):
    help = "Export a season as a data package (.zip), a workbook (.xlsx), or one .csv or .parquet."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("season", help="the season's slug")
        parser.add_argument("out", type=Path, help="its ending chooses the format")
        parser.add_argument(
            "--table", choices=TIDY, help="for .csv and .parquet (default: answers)"
        )
        parser.add_argument(
            "--with-contacts",
            action="store_true",
            help="for .zip and .xlsx: add a table of e-mail addresses and outside ids",
        )

    def handle(
        self, *args: Any, out: Path, table: str | None, with_contacts: bool, **options: Any
    ) -> None:
        out, season = Path(out), commands.find_season(options["season"])
        kind = out.suffix[1:].lower()
        if kind not in Export.Kind.values:
            raise CommandError("The file's name must end in .zip, .xlsx, .csv or .parquet.")
        if with_contacts if kind in ("csv", "parquet") else table:
            raise CommandError(
                "--table is for .csv and .parquet; --with-contacts for .zip and .xlsx."
            )
        try:
            with commands.progress_bar() as progress, TemporaryDirectory(dir=out.parent) as folder:
                # It takes the name only when whole.
                draft = Path(folder, "draft")
                with draft.open("w+b") as file:
                    write_export(
                        season,
                        kind,
                        file,
                        progress,
                        table=table or "answers",
                        with_contacts=with_contacts,
                    )
                    file.flush()
                    os.fsync(file.fileno())
                draft.replace(out)
        except OSError as error:
            raise CommandError(f"{out} cannot be written: {error.strerror}.") from None
        audit.log(season, audit.COMMAND_LINE, f"Exported {kind}{' with contacts' * with_contacts}.")
        self.stdout.write(f"Wrote {out}, {out.stat().st_size:,} bytes.")
