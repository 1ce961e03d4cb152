"""The options with which a command chooses a crowd and weeks."""

import re
from typing import Any

from django.core.management import CommandError, CommandParser

from crowdsurvey.analysis.forms import SelectionForm
from crowdsurvey.analysis.selection import Selection
from crowdsurvey.seasons.models import Season, Week


def add_selection(parser: CommandParser) -> None:
    parser.add_argument("--crowd", help="a crowd's short name, such as extremely or all")
    parser.add_argument("--weeks", metavar="A-B", help="a range of weeks, or one week")


def read_selection(season: Season, options: dict[str, Any]) -> Selection:
    ends = _ends(season, options["weeks"]) if options["weeks"] else {}
    return SelectionForm(season, {"crowd": options["crowd"], **ends}).selection()


def _ends(season: Season, text: str) -> dict[str, str]:
    """The first and last week of “3-9” or “3”. A name may hold a dash, as Semi-final does."""
    names = {name.casefold(): name for name in season.weeks.values_list("name", flat=True)}
    splits = [(text[: dash.start()], text[dash.end() :]) for dash in re.finditer("[-–]", text)]
    for ends in [(text, text), *splits]:
        first, last = (names.get(Week.tidy_name(end).casefold()) for end in ends)
        if first and last:
            return {"first": first, "last": last}
    known = ", ".join(names.values()) or "none"
    raise CommandError(f"“{text}” is not a week or a range such as 1-8. The weeks are: {known}.")
