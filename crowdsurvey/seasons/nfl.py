"""The NFL's teams, and the names by which files and people know them."""

# City, nickname, then codes and other names.
_TEAMS = [
    ("Arizona", "Cardinals", "ARI", "ARZ", "AZ", "Cards"),
    ("Atlanta", "Falcons", "ATL"),
    ("Baltimore", "Ravens", "BAL", "BLT"),
    ("Buffalo", "Bills", "BUF"),
    ("Carolina", "Panthers", "CAR"),
    ("Chicago", "Bears", "CHI"),
    ("Cincinnati", "Bengals", "CIN"),
    ("Cleveland", "Browns", "CLE", "CLV"),
    ("Dallas", "Cowboys", "DAL"),
    ("Denver", "Broncos", "DEN"),
    ("Detroit", "Lions", "DET"),
    ("Green Bay", "Packers", "GB", "GNB"),
    ("Houston", "Texans", "HOU", "HST"),
    ("Indianapolis", "Colts", "IND"),
    ("Jacksonville", "Jaguars", "JAX", "JAC", "Jags"),
    ("Kansas City", "Chiefs", "KC", "KAN"),
    ("Las Vegas", "Raiders", "LV", "LVR", "OAK", "Oakland"),
    ("Los Angeles", "Chargers", "LAC", "SD", "SDG", "San Diego", "LA Chargers"),
    ("Los Angeles", "Rams", "LAR", "LA", "STL", "St. Louis", "LA Rams"),
    ("Miami", "Dolphins", "MIA"),
    ("Minnesota", "Vikings", "MIN"),
    ("New England", "Patriots", "NE", "NWE", "Pats"),
    ("New Orleans", "Saints", "NO", "NOR"),
    ("New York", "Giants", "NYG", "NY Giants"),
    ("New York", "Jets", "NYJ", "NY Jets"),
    ("Philadelphia", "Eagles", "PHI"),
    ("Pittsburgh", "Steelers", "PIT"),
    ("San Francisco", "49ers", "SF", "SFO", "Niners"),
    ("Seattle", "Seahawks", "SEA"),
    ("Tampa Bay", "Buccaneers", "TB", "TAM", "Bucs"),
    ("Tennessee", "Titans", "TEN"),
    ("Washington", "Commanders", "WAS", "WSH", "Redskins"),
]

# Each former name with the last season in which it was used, oldest first.
_FORMER_NAMES = {
    "Raiders": {"Oakland Raiders": 2019},
    "Chargers": {"San Diego Chargers": 2016},
    "Rams": {"St. Louis Rams": 2015},
    "Commanders": {"Washington Redskins": 2019, "Washington Football Team": 2021},
}


def teams(year: int | None = None) -> dict[str, list[str]]:
    """Each team's name in the season of `year` (by default today's name), and its aliases."""
    cities = [city for city, *_ in _TEAMS]
    found = {}
    for city, nickname, *others in _TEAMS:
        today = f"{city} {nickname}"
        former = _FORMER_NAMES.get(nickname, {})
        name = next((old for old, last in former.items() if year and year <= last), today)
        known = [nickname, *others, *([city] if cities.count(city) == 1 else []), today, *former]
        found[name] = [alias for alias in known if alias != name]
    return found
