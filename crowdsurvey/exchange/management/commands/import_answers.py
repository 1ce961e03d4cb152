from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from crowdsurvey.exchange.commands import ImportCommand
from crowdsurvey.exchange.jobs import PERCENTAGES, PROPORTIONS, Job, Options, Summary
from crowdsurvey.exchange.mappings import saved
from crowdsurvey.exchange.refusals import quoted
from crowdsurvey.seasons.models import Season


class Command(ImportCommand):
    help = "Import answers that were collected elsewhere."
    kind = "answers"

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--shares",
            choices=[PERCENTAGES, PROPORTIONS],
            help="whether agreement and expected shares run to 100 or to 1",
        )
        parser.add_argument(
            "--knowledge-codes",
            metavar="CODES",
            help='what codes for knowledge mean, as in "5=extremely,4=very,0=blank"',
        )
        parser.add_argument(
            "--mapping",
            metavar="NAME_OR_JSON_FILE",
            help="how to read another tool's file: a saved mapping, or one in a JSON file",
        )
        parser.add_argument(
            "--save-as", dest="mapping_name", metavar="NAME", help="save the mapping for next time"
        )
        parser.add_argument(
            "--participants", type=Path, metavar="FILE", help="a second file that holds knowledge"
        )
        parser.add_argument(
            "--week", help="the week of a Qualtrics survey, if its games fit several"
        )

    def given(self, season: Season, options: dict[str, Any]) -> Options:
        if options["mapping"] is None:
            if options["mapping_name"] or options["participants"] or options["week"]:
                raise CommandError("--save-as, --participants and --week need --mapping.")
            return super().given(season, options)
        if options["knowledge_codes"]:
            raise CommandError("With --mapping, the codes for knowledge go in the mapping.")
        name = options["mapping_name"]
        found = {
            "mapping": saved.find(season, options["mapping"]).to_json(),
            "mapping_name": None if name is None else saved.checked_name(name),
        }
        return super().given(season, options | found)

    def finish(self, job: Job, summary: Summary) -> None:
        if (name := job.options.mapping_name) and job.options.mapping:
            saved.save(job.season, name, job.options.mapping, job.actor)
            summary.notes.append(f"The mapping is saved as {quoted(name)}.")
