"""The rows of each table, read a little at a time and never inside a transaction.

Nothing here gives an open game's answers.
"""

import binascii
import json
from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from django.db.models import Count, F, Max, OuterRef, Subquery
from django.db.models.lookups import IsNull

import aggregation
from crowdsurvey.archive import arrow, post_tables
from crowdsurvey.archive.codebook import LONG, TABLES
from crowdsurvey.archive.paging import Rows, paged
from crowdsurvey.archive.threads import read_ahead
from crowdsurvey.forecasts.leaderboard import as_rows, leaderboard, scored_outcome
from crowdsurvey.forecasts.models import PROBABILITY_FIELDS, Forecast, Plan
from crowdsurvey.provenance import chain
from crowdsurvey.provenance.models import Seal
from crowdsurvey.seasons import quiz
from crowdsurvey.seasons.models import Fixture, Outcome, Season
from crowdsurvey.survey import columns
from crowdsurvey.survey.models import Ballot, Knowledge, share_fields

KNOWLEDGE_WORDS = {level.value: level.name.lower().replace("_", " ") for level in Knowledge}
ANSWER_FIELDS = ["confidence", "agreement", "expect_home", "expect_draw", "expect_away"]
ANSWER_FIELDS += ["seconds", "answered_at"]
_GAMES_AT_ONCE = 20
_PSEUDONYM = "participant__pseudonym"
_HASH_DIGITS = pa.binary(2 * chain.HASH_BYTES)
_coded = pa.DictionaryArray.from_arrays
Columns = Iterator[dict[str, Any]]


def pick_names(fixture: Fixture) -> list[str]:
    """In the order of `Outcome`."""
    return [fixture.home.name, "draw", fixture.away.name]


class Contents:
    def __init__(self, season: Season, closed: Container[str] | None = None) -> None:
        """`closed` names the games that had closed at an earlier export."""
        self.season = season
        self.games = list(season.fixtures.select_related("week", "home", "away", "winner"))
        self.closed = [
            game for game in self.games if game.closed and (closed is None or game.code in closed)
        ]
        # People may still be joining a week that has only partly closed.
        newest = Ballot.with_staged.aggregate(pk=Max("pk", default=0))["pk"]
        self.weeks = list(dict.fromkeys(game.week for game in self.closed))
        self._published = Ballot.objects.filter(pk__lte=newest)
        unclosed = set(season.weeks.all()) - set(self.weeks)
        theirs = self._published.filter(participant=OuterRef("pk")).exclude(week__in=unclosed)
        # Given an EXISTS, PostgreSQL goes through the ballots for each page.
        self.people = season.participants.filter(IsNull(Subquery(theirs.values("pk")[:1]), False))

    @cached_property
    def most_answers(self) -> int:
        """As many as there would be if every ballot were whole."""
        games = Counter(game.week_id for game in self.closed)
        ballots = self._published.filter(week__in=games).values_list("week").annotate(Count("pk"))
        return sum(games[week] * count for week, count in ballots)

    def batches(self, name: str) -> Iterator[arrow.Batch]:
        gather = arrow.from_columns if name in LONG else arrow.from_rows
        return gather(TABLES[name], getattr(self, f"_{name}")())

    def _season(self) -> Rows:
        season = self.season
        yield vars(season) | {"consent_text": season.consent, "quiz": quiz.as_text(season.quiz)}

    def _plan(self) -> Rows:
        for plan in Plan.objects.filter(season=self.season):
            yield vars(plan) | {"crowd": plan.crowd.slug}

    def _teams(self) -> Rows:
        for team in self.season.teams.all():
            yield vars(team) | {"aliases": "\n".join(team.aliases)}

    def _weeks(self) -> Rows:
        return map(vars, self.season.weeks.all())

    def _crowds(self) -> Rows:
        return map(vars, self.season.crowds.all())

    def _fixtures(self) -> Rows:
        for game in self.games:
            yield vars(game) | _about(game) | {"winner": game.winner and game.winner.name}

    def _participants(self) -> Columns:
        for page in columns.pages(self.people, "pseudonym", "age_range", "gender", "salt"):
            yield _named(page) | {"participant": page["pseudonym"]}

    def _contacts(self) -> Rows:
        known = {name: F(f"contact__{name}") for name in ("email", "outside_id")}
        return paged(self.people, "imported_id", participant=F("pseudonym"), **known)

    def _ballots(self) -> Columns:
        codes = {game.pk: game.code for game in self.games}

        def order(stored: str) -> str:
            return " ".join(codes[pk] for pk in json.loads(stored) if pk in codes)

        fields = [_PSEUDONYM, *TABLES["ballots"].names[2:]]
        for week in self.weeks:
            for page in columns.pages(self._published.filter(week=week), *fields):
                yield _named(page) | {
                    "participant": page[_PSEUDONYM],
                    "week": pa.repeat(week.name, len(page)),
                    "knowledge": columns.mapped(page["knowledge"], KNOWLEDGE_WORDS.get),
                    "order": columns.mapped(page["order"], order),
                }

    def _answers(self) -> Columns:
        return filter(None, read_ahead(self._answers_on, self._ballot_pages()))

    def _ballot_pages(self) -> Iterator[tuple[list[Fixture], arrow.Batch]]:
        fields = [_PSEUDONYM, "knowledge", "imported", "exclusion"]
        for week in self.weeks:
            games = [game for game in self.closed if game.week == week]
            for page in columns.ballot_pages(self._published.filter(week=week), *fields):
                yield games, page

    def _answers_on(self, asked: tuple[list[Fixture], arrow.Batch]) -> dict[str, Any]:
        games, page = asked
        given = ["pick", "confidence", *share_fields(self.season), "seconds", "answered_at"]
        unordered = columns.answers_on(page, [game.pk for game in games], *given)
        if not len(unordered):
            return {}
        answers = unordered.sort_by([("ballot", "ascending"), ("fixture", "ascending")])
        ballot, game = answers["ballot"], answers["fixture"]
        about = _named(pa.RecordBatch.from_pylist([_about(each) for each in games]))
        picks = pa.array([name for each in games for name in pick_names(each)])
        return {
            **dict.fromkeys(ANSWER_FIELDS, pa.nulls(len(answers))),
            **_named(answers),
            **{name: _coded(game, texts) for name, texts in about.items()},
            "participant": _coded(ballot, page[_PSEUDONYM]),
            "pick": _coded(pc.add(pc.multiply(game, len(Outcome)), answers["pick"]), picks),
            "knowledge": columns.mapped(page["knowledge"], KNOWLEDGE_WORDS.get).take(ballot),
            "imported": page["imported"].take(ballot),
            "excluded": pc.not_equal(page["exclusion"], "").take(ballot),
        }

    def _forecasts(self) -> Rows:
        outcomes = self.season.outcomes
        for game, rows in self._forecasts_by_game():
            table = np.array([[row[name] for name in PROBABILITY_FIELDS] for row in rows])
            result = scored_outcome(self.season, game)
            credits = [None] * len(rows)
            if result is not None:
                credits = aggregation.score(
                    table[:, outcomes], [result] * len(rows)
                ).credit.tolist()
            about, names = _about(game), pick_names(game)
            for row, choice, credit in zip(rows, aggregation.choose(table), credits, strict=True):
                pick = None if choice == aggregation.TIE else names[choice]
                yield row | about | {"pick": pick, "correct": credit}

    def _forecasts_by_game(self) -> Iterator[tuple[Fixture, list[dict[str, Any]]]]:
        who = {name: F(f"forecaster__{name}") for name in ("method", "kind")}
        who["crowd"] = F("forecaster__crowd__slug")
        for start in range(0, len(self.closed), _GAMES_AT_ONCE):
            games = self.closed[start : start + _GAMES_AT_ONCE]
            forecasts = Forecast.objects.filter(fixture__in=games)
            rows = forecasts.values("fixture", *PROBABILITY_FIELDS, "size", **who)
            theirs = defaultdict(list)
            for row in rows.order_by("kind", "method", "crowd"):
                theirs[row["fixture"]].append(row)
            yield from ((game, theirs[game.pk]) for game in games if game.pk in theirs)

    def _posts(self) -> Rows:
        return post_tables.posts(self.season)

    def _predictions(self) -> Rows:
        return post_tables.predictions(self.season)

    def _mentions(self) -> Rows:
        return post_tables.mentions(self.season)

    def _leaderboard(self) -> Rows:
        return iter(as_rows(leaderboard(self.season)))

    def _seals(self) -> Rows:
        return paged(self.season.seals.all(), "number", "hash", "body")

    def _sealed_answers(self) -> Columns:
        for pk in self.season.seals.filter(kind="answers").values_list("pk", flat=True):
            seal = columns.read(Seal.objects.filter(pk=pk).order_by(), "number", "added", "removed")
            for name in ("added", "removed"):
                run = seal[name][0].as_buffer()
                if count := len(run) // chain.HASH_BYTES:
                    digits = [None, pa.py_buffer(binascii.hexlify(run))]
                    yield {
                        "seal": pa.repeat(seal["number"][0], count),
                        "removed": pa.repeat(name == "removed", count),
                        "hash": pa.Array.from_buffers(_HASH_DIGITS, count, digits),
                    }


def _named(batch: arrow.Batch) -> dict[str, Any]:
    return dict(zip(batch.schema.names, batch.columns, strict=True))


def _about(game: Fixture) -> dict[str, str]:
    return {
        "game": game.code,
        "week": game.week.name,
        "home": game.home.name,
        "away": game.away.name,
    }
