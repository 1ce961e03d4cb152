from django.core.management import CommandParser

from crowdsurvey.exchange.commands import ImportCommand
from crowdsurvey.posts.management.arguments import FILE_HELP, add_time_options


class Command(ImportCommand):
    help = "Import the predictions and mentions in a file of social posts."
    kind = "posts"
    file_help = FILE_HELP

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        add_time_options(parser)
