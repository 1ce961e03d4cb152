"""Bringing a season's fixtures into line with a list of games, from whatever source."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from datetime import datetime, time, timedelta
from datetime import timezone as fixed_offset
from difflib import SequenceMatcher

from django.core.exceptions import ValidationError
from django.utils import timezone

from crowdsurvey.exchange import dates
from crowdsurvey.exchange.formats import Game
from crowdsurvey.exchange.jobs import Summary
from crowdsurvey.exchange.matching import GameKey, SeasonIndex, game_key
from crowdsurvey.exchange.refusals import BadCell, Faults, quoted
from crowdsurvey.forecasts.wording import counted
from crowdsurvey.seasons.clubs import other_spellings
from crowdsurvey.seasons.fixtures import check_fixture, log_result
from crowdsurvey.seasons.models import Fixture, Season, Team, Week
from crowdsurvey.seasons.schedule import NEAR, PLAYED
from crowdsurvey.seasons.teams import is_team_name, name_key

Status = Fixture.Status

MOST_NEW_TEAMS = 500
LONG_PAST = timedelta(days=7)
RETURN_LEG = timedelta(days=2)
"""A finished game's teams, the other way round and this far off, are playing another game."""
_DETAILS = {
    "neutral ground": ["neutral"],
    "ranks": ["home_rank", "away_rank"],
    "odds": ["home_odds", "draw_odds", "away_odds"],
}


def apply_games(season: Season, games: Sequence[Game], actor: str, summary: Summary) -> None:
    """Inside `changing`: add and update fixtures, and put each change in words in the summary.

    A `Refusal` comes after some writes, so it must be left to undo the transaction.
    """
    _Update(season, actor, summary).apply(games)


class _Update:
    def __init__(self, season: Season, actor: str, summary: Summary) -> None:
        self.season = season
        self.actor = actor
        self.summary = summary
        self.index = SeasonIndex(season)
        self.now = timezone.now()
        self.new_teams: list[Team] = []
        self.retimed: set[int] = set()
        """The rows that give a kick-off for the first time."""
        self.bare_dates: dict[int, datetime] = {}
        """By row, the start of the day of each game that has no time, in the file's zone."""

    def apply(self, games: Sequence[Game]) -> None:
        faults = Faults()
        listed: dict[GameKey, tuple[Fixture, Game]] = {}
        for game in games:
            with faults.at(game.row):
                blank, game = self._resolve(game)
                _, first = listed.setdefault(game_key(blank), (blank, game))
                if first != game:
                    raise BadCell(f"Row {first.row} gives the same game differently.")
        self.unlisted = {key: old for key, old in self.index.fixtures.items() if key not in listed}
        self.listed_weeks = {week for week, _, _ in listed}
        # Games are all matched first, since only a fixture that none claims can have moved.
        matched = [self._match(blank, game) for blank, game in listed.values()]
        ahead = Counter[int]()
        for fixture in {**self.index.fixtures, **{k: b for k, (b, _) in listed.items()}}.values():
            ahead[fixture.week_id] += 1 if fixture.kickoff > self.now else -1
        for fixture, game in matched:
            with faults.at(game.row):
                game = self._with_known_time(fixture, game)
                self._refuse_slip(fixture, game, ahead[fixture.week_id] >= 0)
                self._save(fixture, game)
        faults.refuse_if_any()
        self._note_doubts(matched)

    def _note_doubts(self, matched: list[tuple[Fixture, Game]]) -> None:
        """What is imported as the file has it, but may not be what was meant."""
        weeks = defaultdict(list)
        for fixture in [*self.unlisted.values(), *(fixture for fixture, _ in matched)]:
            if fixture.status in PLAYED:
                weeks[fixture.week_id].append(fixture)
        for fixture, game in matched:
            if game.row not in self.retimed or fixture.kickoff <= self.now:
                continue
            if fixture.status == Status.POSTPONED and not game.status:
                self._note(fixture, "has a new kick-off, but stays postponed.")
            others = [other for other in weeks[fixture.week_id] if other is not fixture]
            apart = all(abs(other.kickoff - fixture.kickoff) > NEAR for other in others)
            if apart and len(others) > 1 and fixture.status == Status.SCHEDULED:
                self._note(
                    fixture, "is far from the other games of its week. Check its date and week."
                )
        if untimed := sum(self.now < f.kickoff == self.bare_dates.get(g.row) for f, g in matched):
            self.summary.notes.append(
                f"No time of day is given for {counted(untimed, 'game')} still to come. "
                "Such a game closes when its day starts, or earlier with its week."
            )
        for fixture in self.unlisted.values():
            if fixture.status == Status.SCHEDULED and fixture.week_id in self.listed_weeks:
                self._note(fixture, "is not in the file, and stays scheduled.")

    def _resolve(self, game: Game) -> tuple[Fixture, Game]:
        """A blank fixture for the game, and the game in the season's own terms."""
        home, away = self._team(game.home, "home"), self._team(game.away, "away")
        try:
            kickoff = dates.instant(game.kickoff, self.season.zone)
        except BadCell as fault:
            raise BadCell(fault.cause, "kickoff") from None
        if game.kickoff.time() == time() and not isinstance(game.kickoff.tzinfo, fixed_offset):
            self.bare_dates[game.row] = kickoff.astimezone(game.kickoff.tzinfo or self.season.zone)
        week = self._week(game.week)
        blank = Fixture(week=week, home=home, away=away, kickoff=kickoff)
        return blank, replace(game, week=week.name, kickoff=kickoff, home=home.name, away=away.name)

    def _week(self, name: str) -> Week:
        week = self.index.find_week(name)
        if week is None:
            week = self.index.weeks[name.casefold()] = self.season.weeks.create(name=name)
        return week

    def _team(self, name: str, column: str) -> Team:
        if self.season.league == "nfl" or self.index.teams.find(name):
            return self.index.team(name, column)
        if not is_team_name(name):
            raise BadCell(
                f"{quoted(name)} is not a team. Leave out a game until it is set.", column
            )
        spellings = other_spellings(name) if self.season.league == "football" else []
        if known := next(filter(None, map(self.index.teams.find, spellings)), None):
            known.aliases.append(name)
            known.save(update_fields=["aliases"])
            self.index.teams.add(known)
            return known
        if len(self.new_teams) == MOST_NEW_TEAMS:
            raise BadCell(f"A file can add at most {MOST_NEW_TEAMS} teams.", column)
        if (near := self.index.teams.nearest(name)) and _alike(name, near.name):
            self.summary.notes.append(
                f"The new team {quoted(name)} resembles {quoted(near.name)}. "
                "If they are one team, spell them alike, or merge them under Settings."
            )
        team = self.season.teams.create(name=name, aliases=[s for s in spellings if s != name])
        self.new_teams.append(team)
        self.index.teams.add(team)
        return team

    def _match(self, blank: Fixture, game: Game) -> tuple[Fixture, Game]:
        if stored := self.index.fixtures.get(game_key(blank)):
            return stored, game
        other_way = (blank.week_id, blank.away_id, blank.home_id)
        stored = self.unlisted.get(other_way)
        if stored is None or (
            stored.status == Status.FINAL and abs(stored.kickoff - game.kickoff) >= RETURN_LEG
        ):
            return blank, game
        # Picks are stored as home or away, so a fixture's sides never swap.
        self._note(stored, "has its teams the other way round in the file, and keeps its order.")
        return self.unlisted.pop(other_way), replace(
            game,
            home_score=game.away_score,
            away_score=game.home_score,
            home_rank=game.away_rank,
            away_rank=game.home_rank,
            home_odds=game.away_odds,
            away_odds=game.home_odds,
        )

    def _with_known_time(self, fixture: Fixture, game: Game) -> Game:
        """A bare date does not replace a time that is known on that day."""
        if day := self.bare_dates.get(game.row):
            for known in filter(None, [fixture.kickoff, fixture.overruled_kickoff]):
                if known.astimezone(day.tzinfo).date() == day.date():
                    return replace(game, kickoff=known)
        return game

    def _refuse_slip(self, fixture: Fixture, game: Game, week_is_ahead: bool) -> None:
        """A wrong year or month on one row would close its whole week, and nothing reopens."""
        known = fixture.pk and game.kickoff in (fixture.kickoff, fixture.overruled_kickoff)
        unplayed = (game.status or _implied_status(game) or Status.SCHEDULED) == Status.SCHEDULED
        if week_is_ahead and unplayed and not known and game.kickoff < self.now - LONG_PAST:
            cause = f"It is long past, yet has no result, and would close {fixture.week} for good."
            raise BadCell(f"{cause} Correct the date, or give its result or status.", "kickoff")

    def _save(self, fixture: Fixture, game: Game) -> None:
        before = copy(fixture)
        if game.kickoff == fixture.overruled_kickoff != fixture.kickoff:
            self._note(fixture, f"keeps its kick-off, {self._time(fixture)}, as an admin set it.")
        elif game.kickoff != fixture.kickoff:
            fixture.kickoff, fixture.overruled_kickoff = game.kickoff, None
        if fixture.pk is None or fixture.kickoff != before.kickoff:
            self.retimed.add(game.row)
        for fields in _DETAILS.values():
            for field in fields:
                if getattr(game, field) is not None:
                    setattr(fixture, field, getattr(game, field))
        returns = fixture.status == Status.POSTPONED and not fixture.result_by_admin
        arrives = fixture.pk is None or returns
        if arrives and game.status not in (Status.POSTPONED, Status.VOID) and self._move(fixture):
            game = replace(game, status=game.status or _implied_status(game) or Status.SCHEDULED)
        self._set_result(fixture, game)
        try:
            check_fixture(fixture)
        except ValidationError as error:
            [(column, causes)] = error.message_dict.items()
            raise BadCell(causes[0], column) from None
        if fixture.pk is None:
            self.summary.added += 1
            result = "" if fixture.status == Status.SCHEDULED else f", {fixture.result}"
            self._tell(fixture, f"added, {self._time(fixture)}{result}")
            fixture.save()
        else:
            self._update(before, fixture)

    def _update(self, before: Fixture, fixture: Fixture, why: str = "") -> None:
        differences = [
            f"{label}{old} → {new}"
            for (label, old), (_, new) in zip(
                self._facts(before), self._facts(fixture), strict=True
            )
            if old != new
        ]
        if differences:
            self.summary.changed += 1
            self._tell(fixture, "; ".join(differences) + why)
            fixture.save()
            log_result(self.season, fixture, before.result, self.actor)
        else:
            self.summary.unchanged += 1

    def _move(self, fixture: Fixture) -> bool:
        """Postpone the same game in the week that it has left, if there is one."""
        for key, old in self.unlisted.items():
            if key[1:] != game_key(fixture)[1:] or old.status != Status.SCHEDULED:
                continue
            # Teams may meet twice, so a file that skips the old week says nothing about it.
            if old.result_by_admin or (
                old.week_id not in self.listed_weeks and old.week.fixtures.count() > 1
            ):
                self._note(old, f"stays scheduled. Postpone it if it has moved to {fixture.week}.")
                continue
            before = copy(old)
            old.status = Status.POSTPONED
            self._update(before, self.unlisted.pop(key), f", as it has moved to {fixture.week}")
            return True
        return False

    def _set_result(self, fixture: Fixture, game: Game) -> None:
        status = game.status or _implied_status(game)
        proposed = copy(fixture)
        if _implied_status(game) or status in (Status.POSTPONED, Status.VOID):
            proposed.home_score, proposed.away_score = game.home_score, game.away_score
        if status == Status.SCHEDULED and fixture.status == Status.FINAL:
            self._note(
                fixture, f"is scheduled in the file, and keeps its result, {fixture.result}."
            )
            return
        proposed.status = status or fixture.status
        proposed.winner = self._winner(proposed, game)
        if not fixture.result_by_admin:
            for field in ("status", "home_score", "away_score", "winner"):
                setattr(fixture, field, getattr(proposed, field))
        elif proposed.result != fixture.result:
            kept = f"{fixture.result}, as an admin set it"
            self._note(fixture, f"stays {kept}. The file has {proposed.result}.")

    def _winner(self, fixture: Fixture, game: Game) -> Team | None:
        """Who went through from a level score."""
        home, away = fixture.home_score, fixture.away_score
        level = home is not None and home == away
        if game.winner is None or (level and game.winner.casefold() in ("draw", "tie")):
            return fixture.winner if level else None
        winner = self.index.team(game.winner, "winner")
        if home is None or away is None or level:
            return winner
        if winner != (fixture.home if home > away else fixture.away):
            raise BadCell(f"The score says that {winner} did not win.", "winner")
        return None

    def _facts(self, fixture: Fixture) -> list[tuple[str, str]]:
        facts = [("kick-off ", self._time(fixture)), ("", fixture.result)]
        for label, fields in _DETAILS.items():
            values = [getattr(fixture, field) for field in fields]
            given = [_shown(value) for value in values if value is not None]
            facts.append((f"{label} ", "/".join(given) or "none"))
        return facts

    def _time(self, fixture: Fixture) -> str:
        local = fixture.kickoff.astimezone(self.season.zone)
        return f"{local:%a} {local.day} {local:%b %Y %H:%M}{local:{':%S' * bool(local.second)} %Z}"

    def _tell(self, fixture: Fixture, change: str) -> None:
        self.summary.changes.append(f"{fixture.week}, {fixture}: {change}")

    def _note(self, fixture: Fixture, text: str) -> None:
        self.summary.notes.append(f"{fixture.week}, {fixture} {text}")


def _implied_status(game: Game) -> str | None:
    return None if game.home_score is None and game.away_score is None else Status.FINAL


def _shown(value: float) -> str:
    return ("no", "yes")[value] if isinstance(value, bool) else f"{value:.5g}"


def _alike(one: str, other: str) -> bool:
    one, other = name_key(one), name_key(other)
    return one in other or other in one or SequenceMatcher(None, one, other).ratio() > 0.82
