"""The log of who changed what."""

from crowdsurvey.seasons.models import Change, Season

COMMAND_LINE = "command line"


def log(season: Season, actor: str, text: str) -> None:
    Change.objects.create(season=season, actor=actor, text=text)
