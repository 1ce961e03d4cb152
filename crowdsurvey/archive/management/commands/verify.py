from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from crowdsurvey import commands
from crowdsurvey.archive.opening import open_package
from crowdsurvey.archive.verifying import verify

FAULTS_SHOWN = 20


class Command(commands.Command):
    help = "Check an export's seals, and recompute its numbers from the raw answers."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="a .zip written by export")
        parser.add_argument("--head", help="a published hash, which the chain must contain")

    def handle(self, *args: Any, **options: Any) -> None:
        with commands.progress_bar() as progress, open_package(Path(options["file"])) as package:
            progress("Rebuilding the season", 0)
            verdict = verify(package, options["head"])
        if faults := verdict.faults:
            more = [f"and {len(faults) - FAULTS_SHOWN:,} more."] * (len(faults) > FAULTS_SHOWN)
            heading = f"The export, written by crowdsurvey {package.version}, does not verify."
            raise CommandError("\n".join([heading, *faults[:FAULTS_SHOWN], *more]))
        rows, found = package.rows, verdict.account
        revisions = ", ".join(
            f"{cause} {count:,}" for cause, count in found.revisions.most_common()
        )
        lines = [
            f"Verified: {verdict.name}{' (simulated data)' * verdict.simulated}.",
            f"The chain of {rows['seals']:,} seals is whole; {rows['answers']:,} answers match it.",
            f"Recomputed {rows['forecasts']:,} forecasts and {rows['leaderboard']:,} rankings.",
            f"Sealed by kick-off: {found.in_time:,} of {found.games:,} games. "
            f"Revisions: {revisions or 'none'}.",
            f"Head: {package.head or 'none'}",
            f"The published hash is seal {verdict.published:,}: nothing up to it was rewritten."
            if verdict.published
            else "Without --head, this shows that the export is consistent, not when it was made.",
        ]
        if verdict.imported_ballots:
            lines.append(
                f"{verdict.imported_ballots:,} of {rows['ballots']:,} ballots came from a file, so "
                "nothing here shows that their answers were given before the games."
            )
        if found.unrecomputable:
            lines.append(
                "Answers to these games were erased. The crowd forecasts sealed at their kick-off, "
                "and later ones fitted on them, can no longer be recomputed; their revisions were."
            )
            lines += [f"  {game}" for game in found.unrecomputable]
        self.stdout.write("\n".join(lines))
