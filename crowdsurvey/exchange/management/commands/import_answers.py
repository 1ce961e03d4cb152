from django.core.management import CommandParser

from crowdsurvey.exchange.commands import ImportCommand
from crowdsurvey.exchange.jobs import PERCENTAGES, PROPORTIONS


class Command(ImportCommand):
    help = "Imports answers that were collected elsewhere."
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
