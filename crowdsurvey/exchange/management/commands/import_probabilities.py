from django.core.management import CommandParser

from crowdsurvey.exchange.commands import ImportCommand


class Command(ImportCommand):
    help = "Import a source's probabilities for the games."
    kind = "probabilities"

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--name", required=True, help="the source's key on the leaderboard")
