"""What the commands that read a file of posts share."""

from django.core.management import CommandParser

from crowdsurvey.exchange.dates import DAY_FIRST, MONTH_FIRST

FILE_HELP = "CSV, xlsx, or JSON from X, Bluesky, Mastodon or Reddit; plain or packed"


def add_time_options(parser: CommandParser) -> None:
    parser.add_argument(
        "--date-order", choices=[DAY_FIRST, MONTH_FIRST], help="how to read 03/04/2026"
    )
    parser.add_argument(
        "--time-zone", help="the zone of times that name none (default: the season's)"
    )
