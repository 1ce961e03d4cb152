"""The rows of each table, read a little at a time and never inside a transaction.

Nothing here reads an open game's answers.
"""

from collections.abc import Container, Iterator

import numpy as np
import pyarrow as pa
from django.db.models import F, Max

import aggregation
from crowdsurvey.archive import arrow, post_tables
from crowdsurvey.archive.codebook import TABLES
from crowdsurvey.archive.paging import Rows, paged
from crowdsurvey.forecasts.leaderboard import as_rows, leaderboard, scored_outcome
from crowdsurvey.forecasts.models import PROBABILITY_FIELDS, Plan
from crowdsurvey.provenance import chain
from crowdsurvey.seasons import quiz
from crowdsurvey.seasons.models import Fixture, Outcome, Season
from crowdsurvey.survey.models import Ballot, Knowledge

KNOWLEDGE_WORDS = {level.value: level.name.lower().replace("_", " ") for level in Knowledge}
ANSWER_FIELDS = ["confidence", "agreement", "expect_home", "expect_draw", "expect_away"]
ANSWER_FIELDS += ["seconds", "answered_at"]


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
        self.ballots = Ballot.objects.filter(
            week__in={g.week_id for g in self.closed}, pk__lte=newest
        )
        self.people = season.participants.filter(pk__in=self.ballots.values("participant"))

    def batches(self, name: str) -> Iterator[arrow.Batch]:
        if name in ("answers", "sealed_answers"):
            return getattr(self, f"_{name}")()  # type: ignore[no-any-return]
        return arrow.batched(TABLES[name], getattr(self, f"_{name}")())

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

    def _participants(self) -> Rows:
        return paged(self.people, "age_range", "gender", "salt", participant=F("pseudonym"))

    def _contacts(self) -> Rows:
        known = {name: F(f"contact__{name}") for name in ("email", "outside_id")}
        return paged(self.people, "imported_id", participant=F("pseudonym"), **known)

    def _ballots(self) -> Rows:
        codes = {game.pk: game.code for game in self.games}
        weeks = {game.week_id: game.week.name for game in self.games}
        for row in paged(self.ballots, *TABLES["ballots"].names, "participant__pseudonym"):
            yield row | {
                "participant": row["participant__pseudonym"],
                "week": weeks[row["week"]],
                "knowledge": KNOWLEDGE_WORDS.get(row["knowledge"]),
                "order": " ".join(codes[pk] for pk in row["order"] if pk in codes),
            }

    def _answers(self) -> Iterator[arrow.Batch]:
        schema = arrow.schema(TABLES["answers"])
        for week in dict.fromkeys(game.week for game in self.closed):
            fields = ["pk", "participant__pseudonym", "knowledge", "imported", "exclusion"]
            ballots = list(self.ballots.filter(week=week).order_by("pk").values_list(*fields))
            if not ballots:
                continue
            ids, pseudonyms, levels, imported, exclusions = zip(*ballots, strict=True)
            ballot_ids = np.array(ids)
            by_ballot = {
                "participant": pa.array(pseudonyms),
                "knowledge": pa.array(map(KNOWLEDGE_WORDS.get, levels), pa.string()),
                "imported": pa.array(imported),
                "excluded": pa.array(map(bool, exclusions)),
            }
            for game in (game for game in self.closed if game.week == week):
                if not (rows := list(game.answers.values_list("ballot", "pick", *ANSWER_FIELDS))):
                    continue
                owners, picks, *values = zip(*rows, strict=True)
                columns = {name: pa.repeat(text, len(rows)) for name, text in _about(game).items()}
                columns["pick"] = pa.array(pick_names(game)).take(np.array(picks))
                columns |= dict(zip(ANSWER_FIELDS, values, strict=True))
                owner = np.array(owners)
                places = np.searchsorted(ballot_ids, owner).clip(max=len(ids) - 1)
                columns |= {name: column.take(places) for name, column in by_ballot.items()}
                # What is left over belongs to an import that has not been published.
                yield pa.record_batch(columns, schema=schema).filter(ballot_ids[places] == owner)

    def _forecasts(self) -> Rows:
        outcomes = self.season.outcomes
        who = {name: F(f"forecaster__{name}") for name in ("method", "kind")}
        who["crowd"] = F("forecaster__crowd__slug")
        for game in self.closed:
            forecasts = game.forecasts.values(*PROBABILITY_FIELDS, "size", **who)
            rows = list(forecasts.order_by("kind", "method", "crowd"))
            table = np.array([[row[name] for name in PROBABILITY_FIELDS] for row in rows])
            if not rows:
                continue
            result = scored_outcome(self.season, game)
            credits = [None] * len(rows)
            if result is not None:
                credits = aggregation.score(
                    table[:, outcomes], [result] * len(rows)
                ).credit.tolist()
            for row, choice, credit in zip(rows, aggregation.choose(table), credits, strict=True):
                pick = None if choice == aggregation.TIE else pick_names(game)[Outcome(choice)]
                yield row | _about(game) | {"pick": pick, "correct": credit}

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

    def _sealed_answers(self) -> Iterator[arrow.Batch]:
        schema = arrow.schema(TABLES["sealed_answers"])
        for pk in self.season.seals.filter(kind="answers").values_list("pk", flat=True):
            seal = self.season.seals.get(pk=pk)
            for removed, run in ((False, seal.added), (True, seal.removed)):
                if hashes := bytes(run).hex(" ", chain.HASH_BYTES).split():
                    constants = [pa.repeat(value, len(hashes)) for value in (seal.number, removed)]
                    yield pa.record_batch([*constants, hashes], schema=schema)


def _about(game: Fixture) -> dict[str, str]:
    return {
        "game": game.code,
        "week": game.week.name,
        "home": game.home.name,
        "away": game.away.name,
    }
