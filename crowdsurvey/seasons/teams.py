"""Finding a team by whatever somebody calls it."""

import difflib
import unicodedata
from collections.abc import Iterable

from crowdsurvey.seasons.models import Team


def name_key(name: str) -> str:
    """A name without its letter case, accents, spaces and punctuation."""
    letters = unicodedata.normalize("NFKD", name.replace("&", "and")).casefold()
    return "".join(letter for letter in letters if letter.isalnum())


def is_team_name(name: str) -> bool:
    """Not a word that means a draw, or that holds the place of a team not yet known."""
    return name_key(name) not in ("", "draw", "tbd", "tba", "tbc")


class TeamIndex:
    def __init__(self, teams: Iterable[Team]) -> None:
        self._by_key: dict[str, Team] = {}
        for team in teams:
            self.add(team)

    def add(self, team: Team) -> None:
        for name in [team.name, *team.aliases]:
            self._by_key[name_key(name)] = team

    def find(self, name: str) -> Team | None:
        return self._by_key.get(name_key(name))

    def nearest(self, name: str) -> Team | None:
        """The team that an unknown name most resembles, to suggest and never to assume."""
        matches = difflib.get_close_matches(name_key(name), self._by_key, n=1)
        return self._by_key[matches[0]] if matches else None
