"""Making a season from a data package. Only raw data is read: forecasts are computed afresh."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from typing import Any, TypeVar

import numpy as np
from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError, connection, transaction
from django.db.models import F, Model

import aggregation
from crowdsurvey.archive.codebook import PACKAGED
from crowdsurvey.archive.contents import ANSWER_FIELDS, KNOWLEDGE_WORDS, pick_names
from crowdsurvey.archive.opening import Package
from crowdsurvey.archive.post_tables import SIDES
from crowdsurvey.exchange import bulk
from crowdsurvey.forecasts.methods import METHODS
from crowdsurvey.forecasts.models import PROBABILITY_FIELDS, Forecast, Forecaster, Plan
from crowdsurvey.posts.models import Mention, Post, Prediction
from crowdsurvey.provenance import chain
from crowdsurvey.seasons import audit, quiz
from crowdsurvey.seasons.fixtures import check_fixture
from crowdsurvey.seasons.models import Fixture, Season, Team, Week
from crowdsurvey.seasons.schedule import changing
from crowdsurvey.survey.models import Answer, Ballot, Crowd, Participant

M = TypeVar("M", bound=Model)
_SIDES = {word: side for side, word in SIDES.items()}
_LEVELS = {None: None} | {word: level for level, word in KNOWLEDGE_WORDS.items()}


def restore(package: Package, slug: str, actor: str) -> Season:
    """All or nothing, in one transaction."""
    if Season.objects.filter(slug=slug).exists():
        raise ValidationError(f"The season {slug} exists already. Choose another short name.")
    with transaction.atomic():
        with _reading("season"):
            [row] = package.records("season")
            season = _built(Season, row | {"slug": slug, "quiz": quiz.parse(row["quiz"] or "")})
            season.save()
        with changing(season):
            _Restorer(package, season).run()
            season.weeks.update(needs_aggregating=True)
            audit.log(season, actor, f"Imported the season from an export of {row['slug']}.")
    return season


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        causes = getattr(error, "message_dict", {"": error.messages})
        text = " ".join(
            f"{field and f'{field}: '}{' '.join(each)}" for field, each in causes.items()
        )
        raise ValidationError(text if text.startswith(name) else f"{name}.csv: {text}") from None
    except KeyError as error:
        raise ValidationError(f"{name}.csv refers to {error}, which is not there.") from None
    except (DataError, IntegrityError, TypeError, ValueError, OverflowError) as error:
        raise ValidationError(f"{name}.csv holds what cannot be: {error}") from None


def _built(model: type[M], row: dict[str, Any], *, check: bool = True, **more: Any) -> M:
    """From a row's cells that are the model's fields. An empty cell leaves the default."""
    fields = {field.name: field for field in model._meta.concrete_fields}
    given = {name: v for name, v in (row | more).items() if name in fields and v is not None}
    instance = model(**given)
    if check:
        unchecked = [name for name, field in fields.items() if field.is_relation or name == "order"]
        instance.clean_fields(exclude=unchecked)
    return instance


class _Restorer:
    def __init__(self, package: Package, season: Season) -> None:
        self.package, self.season = package, season
        self.teams: dict[str, Team] = {}
        self.weeks: dict[str, Week] = {}
        self.games: dict[str, Fixture] = {}
        self.people: dict[str, int] = {}
        self.ballots: dict[int, dict[str, int]] = {}

    def run(self) -> None:
        for name in (name for name in PACKAGED if name not in ("season", "leaderboard")):
            with _reading(name):
                getattr(self, f"_{name}")()

    def _saved(self, model: type[M], row: dict[str, Any], **more: Any) -> M:
        instance = _built(model, row, season=self.season, **more)
        instance.save()
        return instance

    def _teams(self) -> None:
        for row in self.package.records("teams"):
            aliases = (row["aliases"] or "").splitlines()
            self.teams[row["name"]] = self._saved(Team, row, aliases=aliases)

    def _weeks(self) -> None:
        self.weeks = {row["name"]: self._saved(Week, row) for row in self.package.records("weeks")}

    def _fixtures(self) -> None:
        for row in self.package.records("fixtures"):
            teams = {
                side: row[side] and self.teams[row[side]] for side in ("home", "away", "winner")
            }
            game = _built(Fixture, row | teams, code=row["game"], week=self.weeks[row["week"]])
            check_fixture(game)
            game.save()
            self.games[game.code] = game

    def _crowds(self) -> None:
        standard = dict(self.season.crowds.values_list("slug", "pk"))
        for row in self.package.records("crowds"):
            self._saved(Crowd, row, id=standard.get(row["slug"]))

    def _plan(self) -> None:
        crowds = {crowd.slug: crowd for crowd in self.season.crowds.all()}
        for row in self.package.records("plan"):
            if unknown := {row["method"], row["rival"]} - METHODS.keys():
                raise KeyError(unknown.pop())
            self._saved(Plan, row, crowd=crowds[row["crowd"]])

    def _participants(self) -> None:
        for batch in self.package.batches("participants"):
            people = Participant.objects.bulk_create(
                _built(Participant, row, season=self.season, pseudonym=row["participant"])
                for row in batch.to_pylist()
            )
            self.people |= {person.pseudonym: person.pk for person in people}

    def _ballots(self) -> None:
        for batch in self.package.batches("ballots"):
            rows = batch.to_pylist()
            ballots = []
            for row in rows:
                order = [self.games[code].pk for code in (row["order"] or "").split()]
                links = {"participant": None, "week": self.weeks[row["week"]], "order": order}
                ballot = _built(
                    Ballot, row | links, check=False, knowledge=_LEVELS[row["knowledge"]]
                )
                ballot.participant_id = self.people[row["participant"]]
                ballots.append(ballot)
            for row, ballot in zip(rows, Ballot.objects.bulk_create(ballots), strict=True):
                self.ballots.setdefault(ballot.week_id, {})[row["participant"]] = ballot.pk
        # So that importing the exported answers again finds the same people.
        imported = self.season.participants.filter(ballots__imported=True)
        self.season.participants.filter(pk__in=imported).update(imported_id=F("pseudonym"))

    def _answers(self) -> None:
        picks = {
            code: {pick_names(game)[side]: side.value for side in self.season.outcomes}
            for code, game in self.games.items()
        }
        owners = {code: self.ballots.get(game.week_id, {}) for code, game in self.games.items()}
        for batch in self.package.batches("answers"):
            cells = batch.select(["participant", "game", "pick", *ANSWER_FIELDS]).to_pydict()
            codes = cells["game"]
            columns = {name: cells[name] for name in ANSWER_FIELDS} | {
                "ballot_id": [
                    owners[code][who] for code, who in zip(codes, cells["participant"], strict=True)
                ],
                "fixture_id": [self.games[code].pk for code in codes],
                "pick": [
                    picks[code][pick] for code, pick in zip(codes, cells["pick"], strict=True)
                ],
                "answered_at": map(connection.ops.adapt_datetimefield_value, cells["answered_at"]),
            }
            self._check_answers(batch)
            bulk.insert(Answer, columns)

    def _check_answers(self, batch: Any) -> None:
        """The library refuses whatever it could not aggregate later."""
        same = np.zeros(len(batch), dtype=np.int64)
        numbers = {name: batch[name].to_numpy(zero_copy_only=False) for name in ANSWER_FIELDS[:5]}
        aggregation.tallies(same, same, numbers.pop("confidence"), outcomes=range(2))
        aggregation.shares(
            same, same, numbers.pop("agreement"), outcomes=range(2), check_scale=False
        )
        aggregation.shares(
            same, same, expected=np.column_stack(list(numbers.values())), outcomes=range(3)
        )

    def _posts(self) -> None:
        for batch in self.package.batches("posts"):
            Post.objects.bulk_create(
                _built(
                    Post,
                    row | {"author": None},
                    check=False,
                    season=self.season,
                    key=row["post"],
                    author_key=row["author"],
                )
                for row in batch.to_pylist()
            )

    def _predictions(self) -> None:
        posts = dict(self.season.posts.values_list("key", "pk"))
        for batch in self.package.batches("predictions"):
            predictions = []
            for row in batch.to_pylist():
                about: dict[str, Any] = {
                    "champion": row["champion"] and self.teams[row["champion"]]
                }
                if row["game"]:
                    about = {"fixture": self.games[row["game"]], "pick": _SIDES[row["pick"]]}
                kind = Prediction.Kind(row["kind"])
                predictions.append(
                    _built(Prediction, row | about, check=False, post=None, kind=kind)
                )
                predictions[-1].post_id = posts[row["post"]]
            Prediction.objects.bulk_create(predictions)

    def _mentions(self) -> None:
        for batch in self.package.batches("mentions"):
            cells = batch.to_pydict()
            columns = {
                "fixture_id": [self.games[code].pk for code in cells["game"]],
                "side": [_SIDES[side] for side in cells["side"]],
                "post_key": cells["post"],
                "at": map(connection.ops.adapt_datetimefield_value, cells["at"]),
            }
            bulk.insert(Mention, columns)

    def _forecasts(self) -> None:
        forecasters: dict[str, Forecaster] = {}
        forecasts = []
        for row in self.package.records("forecasts"):
            if row["kind"] != Forecaster.Kind.COMPUTED:
                if row["method"] in METHODS:
                    raise ValueError(f"{row['method']} is a computed method.")
                if row["method"] not in forecasters:
                    forecasters[row["method"]] = self._saved(Forecaster, row, crowd=None)
                links = {
                    "forecaster": forecasters[row["method"]],
                    "fixture": self.games[row["game"]],
                }
                forecasts.append(_built(Forecast, row, check=False, **links))
        columns = [PROBABILITY_FIELDS[outcome] for outcome in self.season.outcomes]
        aggregation.choose([[getattr(each, name) for name in columns] for each in forecasts])
        Forecast.objects.bulk_create(forecasts)

    def _seals(self) -> None:
        for row in self.package.records("seals"):
            seal = chain.from_body(self.season, row["body"])
            seal.hash = row["hash"]
            seal.save()

    def _sealed_answers(self) -> None:
        def cells() -> Iterator[tuple[int, bool, str]]:
            for batch in self.package.batches("sealed_answers"):
                yield from zip(*batch.to_pydict().values(), strict=True)

        for (number, removed), run in groupby(cells(), key=lambda cell: cell[:2]):
            hashes = bytes.fromhex("".join(cell[2] for cell in run))
            if not self.season.seals.filter(number=number).update(
                **{"removed" if removed else "added": hashes}
            ):
                raise KeyError(number)
