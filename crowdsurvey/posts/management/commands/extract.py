import os
import sys
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from crowdsurvey import commands
from crowdsurvey.exchange.commands import advised, opened, usable_cores
from crowdsurvey.exchange.jobs import Options
from crowdsurvey.exchange.refusals import Refusal
from crowdsurvey.posts.cores import spread
from crowdsurvey.posts.findings import Finder
from crowdsurvey.posts.importing import post_file
from crowdsurvey.posts.management.arguments import FILE_HELP, add_time_options
from crowdsurvey.posts.reading.records import Account


class Command(commands.Command):
    help = "Print the predictions in a file of social posts as JSON Lines, and store nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("season", help="the season's slug")
        parser.add_argument("file", type=Path, help=FILE_HELP)
        add_time_options(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        season, path = commands.find_season(options["season"]), Path(options["file"])
        given = Options(time_zone=options["time_zone"], date_order=options["date_order"])
        try:
            with opened(path) as content, commands.progress_bar() as progress:
                file = post_file(season, content, given, progress)
                account = Account(file)
                for tally, lines in spread(Finder(season).lines, file.batches(), usable_cores()):
                    account.add(tally)
                    self._print(lines)
            notes = account.notes()
        except Refusal as refusal:
            raise CommandError(f"{path.name} cannot be read.\n{advised(refusal)}") from None
        except BrokenPipeError:  # As under `head`. Python would complain again as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return
        for note in notes:
            self.stderr.write(note, style_func=str)

    def _print(self, lines: bytes) -> None:
        # JSON is UTF-8, whatever the terminal's encoding.
        if buffer := getattr(self.stdout, "buffer", None):
            buffer.write(lines)
            buffer.flush()
        else:
            self.stdout.write(lines.decode(), ending="")
