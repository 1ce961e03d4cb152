"""The different ways in which fixture sources spell one football club."""

import re

from crowdsurvey.seasons.models import Team
from crowdsurvey.seasons.teams import TeamIndex, name_key

_AFFIX = re.compile(r"^(?:A?FC|CF) | (?:A?FC|CF)$", re.IGNORECASE)
# English clubs whose short names do not follow from dropping "FC". Others are merged by an admin.
_SPELLINGS = [
    ("Birmingham City", "Birmingham"),
    ("Blackburn Rovers", "Blackburn"),
    ("Bolton Wanderers", "Bolton"),
    ("Brighton & Hove Albion", "Brighton"),
    ("Cardiff City", "Cardiff"),
    ("Charlton Athletic", "Charlton"),
    ("Coventry City", "Coventry"),
    ("Derby County", "Derby"),
    ("Huddersfield Town", "Huddersfield"),
    ("Hull City", "Hull"),
    ("Ipswich Town", "Ipswich"),
    ("Leeds United", "Leeds"),
    ("Leicester City", "Leicester"),
    ("Luton Town", "Luton"),
    ("Manchester City", "Man City"),
    ("Manchester United", "Man United", "Man Utd"),
    ("Newcastle United", "Newcastle"),
    ("Norwich City", "Norwich"),
    ("Nottingham Forest", "Nott'm Forest"),
    ("Preston North End", "Preston"),
    ("Queens Park Rangers", "QPR"),
    ("Sheffield United", "Sheffield Utd"),
    ("Sheffield Wednesday", "Sheffield Weds"),
    ("Stoke City", "Stoke"),
    ("Swansea City", "Swansea"),
    ("Tottenham Hotspur", "Tottenham", "Spurs"),
    ("West Bromwich Albion", "West Brom"),
    ("West Ham United", "West Ham"),
    ("Wigan Athletic", "Wigan"),
    ("Wolverhampton Wanderers", "Wolves"),
]
_BY_KEY = {name_key(name): names for names in _SPELLINGS for name in names}


def other_spellings(name: str) -> list[str]:
    """What else the club may be called."""
    bare = _AFFIX.sub("", name)
    return list(_BY_KEY.get(name_key(bare), [bare]))


def find_club(teams: TeamIndex, name: str) -> Team | None:
    return next(filter(None, map(teams.find, [name, *other_spellings(name)])), None)
