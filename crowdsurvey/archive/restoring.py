"""Making a season from a data package. Only raw data is read: forecasts are computed afresh."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import compress, groupby
from operator import itemgetter
from typing import Any, TypeVar

import numpy as np
from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError, connection, transaction
from django.db.models import DateTimeField, F, Model

import aggregation
from crowdsurvey.archive.codebook import PACKAGED, TABLES
from crowdsurvey.archive.contents import ANSWER_FIELDS, KNOWLEDGE_WORDS, pick_names
from crowdsurvey.archive.opening import Package
from crowdsurvey.archive.post_tables import SIDES
from crowdsurvey.exchange import bulk
from crowdsurvey.exchange.turns import import_turn
from crowdsurvey.forecasts.methods import METHODS
from crowdsurvey.forecasts.models import PROBABILITY_FIELDS, Forecast, Forecaster, Plan
from crowdsurvey.outages import require_room
from crowdsurvey.posts.models import Mention, Post, Prediction
from crowdsurvey.provenance import chain
from crowdsurvey.provenance.models import Seal
from crowdsurvey.seasons import audit, quiz
from crowdsurvey.seasons.fixtures import check_fixture
from crowdsurvey.seasons.models import UNFINISHED, Fixture, Season, Team, Week
from crowdsurvey.seasons.schedule import changing
from crowdsurvey.survey.columns import ROWS_AT_ONCE, Batch
from crowdsurvey.survey.models import Answer, Ballot, Crowd, Participant

M = TypeVar("M", bound=Model)
_SIDES = {word: side for side, word in SIDES.items()}
_LEVELS = {None: None} | {word: level for level, word in KNOWLEDGE_WORDS.items()}


def restore(package: Package, slug: str, actor: str) -> Season:
    """Written out of sight in short transactions, then published in one."""
    with import_turn(UNFINISHED, wait=True), bulk.tidied(_clear_leftovers):
        if Season.objects.filter(slug=slug).exists():
            raise _taken(slug)
        with _reading("season"), transaction.atomic():
            [row] = package.records("season")
            season = _built(Season, row | {"slug": slug, "quiz": quiz.parse(row["quiz"] or "")})
            season.slug = UNFINISHED
            season.save()
        _Restorer(package, season).run()
        with changing(season):
            season.slug = slug
            try:
                season.save(update_fields=["slug"])
            except IntegrityError:
                raise _taken(slug) from None
            season.weeks.update(needs_aggregating=True)
            audit.log(season, actor, f"Imported the season from an export of {row['slug']}.")
    return season


def _taken(slug: str) -> ValidationError:
    return ValidationError(f"The season {slug} exists already. Choose another short name.")


def _clear_leftovers() -> None:
    for season in Season.with_unfinished.filter(slug=UNFINISHED):
        bulk.delete_gradually(Ballot.with_staged.filter(week__season=season))
        bulk.delete_gradually(season.participants.all())
        bulk.delete_gradually(season.posts.all())
        bulk.delete_gradually(Mention.objects.filter(fixture__week__season=season))
        bulk.delete_gradually(season.seals.all(), at_once=10)
        bulk.delete_gradually(season.forecasters.all(), at_once=10)
        season.delete()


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


def _columns(model: type[Model], batch: Batch, names: Iterable[str]) -> dict[str, list[Any]]:
    """For `bulk.insert`. An empty cell leaves the default."""
    found = {}
    for name in (name for name in names if batch[name].null_count < len(batch)):
        field: Any = model._meta.get_field(name)
        values = batch[name] if field.null else batch[name].fill_null(field.get_default())
        found[name] = values.to_pylist()
        if isinstance(field, DateTimeField):
            found[name] = list(map(connection.ops.adapt_datetimefield_value, found[name]))
    return found


def _cells(values: Any) -> list[Any]:
    """Quicker than `to_pylist`, but a missing number is NaN."""
    return list(values.to_numpy(zero_copy_only=False).tolist())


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
        with transaction.atomic():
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
            with transaction.atomic():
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
            columns = _columns(Participant, batch, ["age_range", "gender"])
            columns |= {"pseudonym": _cells(batch["participant"]), "salt": _cells(batch["salt"])}
            for name, values in columns.items():
                field: Any = Participant._meta.get_field(name)
                try:
                    for value in set(values):
                        field.clean(value, None)
                except ValidationError as error:
                    raise ValidationError({name: error}) from None
            keys = bulk.inserted(self.season.participants.all(), columns, season_id=self.season.pk)
            self.people.update(zip(columns["pseudonym"], keys, strict=True))

    def _ballots(self) -> None:
        ours = Ballot.objects.filter(week__in=self.weeks.values())
        linked = ("participant", "week", "knowledge", "order")
        plain = [name for name in TABLES["ballots"].names if name not in linked]
        for batch in self.package.batches("ballots"):
            names, weeks, levels, orders = (_cells(batch[name]) for name in linked)
            columns: dict[str, list[Any]] = _columns(Ballot, batch, plain) | {
                "participant_id": [self.people[name] for name in names],
                "week_id": [self.weeks[name].pk for name in weeks],
                "knowledge": [_LEVELS[word] for word in levels],
                "order": [
                    str([self.games[code].pk for code in (codes or "").split()]) for codes in orders
                ],
            }
            keys = bulk.inserted(ours, columns)
            for week, name, key in zip(columns["week_id"], names, keys, strict=True):
                self.ballots.setdefault(week, {})[name] = key
            # So that importing the exported answers again finds the same people.
            imported = list(compress(columns["participant_id"], columns.get("imported", [])))
            Participant.objects.filter(pk__in=imported).update(imported_id=F("pseudonym"))

    def _answers(self) -> None:
        picks = {
            code: {pick_names(game)[side]: side.value for side in self.season.outcomes}
            for code, game in self.games.items()
        }
        owners = {code: self.ballots.get(game.week_id, {}) for code, game in self.games.items()}
        ids = {code: game.pk for code, game in self.games.items()}
        for batch in self.package.batches("answers"):
            people, codes, names = (_cells(batch[name]) for name in ("participant", "game", "pick"))
            columns = _columns(Answer, batch, ANSWER_FIELDS) | {
                "ballot_id": [owners[code][who] for code, who in zip(codes, people, strict=True)],
                "fixture_id": [ids[code] for code in codes],
                "pick": [picks[code][name] for code, name in zip(codes, names, strict=True)],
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
            require_room()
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
            require_room()
            Prediction.objects.bulk_create(predictions)

    def _mentions(self) -> None:
        for batch in self.package.batches("mentions"):
            columns = _columns(Mention, batch, ["at"]) | {
                "fixture_id": [self.games[code].pk for code in _cells(batch["game"])],
                "side": [_SIDES[side] for side in _cells(batch["side"])],
                "post_key": batch["post"].to_pylist(),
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
        for start in range(0, len(forecasts), ROWS_AT_ONCE):
            Forecast.objects.bulk_create(forecasts[start : start + ROWS_AT_ONCE])

    def _seals(self) -> None:
        for batch in self.package.batches("seals"):
            seals = []
            for row in batch.to_pylist():
                seals.append(chain.from_body(self.season, row["body"]))
                seals[-1].hash = row["hash"]
            with transaction.atomic():
                Seal.objects.bulk_create(seals)

    def _sealed_answers(self) -> None:
        def cells() -> Iterator[tuple[int, bool, str]]:
            for batch in self.package.batches("sealed_answers"):
                yield from zip(*map(_cells, batch.columns), strict=True)

        for (number, removed), run in groupby(cells(), key=itemgetter(0, 1)):
            hashes = bytes.fromhex("".join(map(itemgetter(2), run)))
            if len(hashes) % chain.HASH_BYTES:
                raise ValueError(f"a hash of seal {number} has the wrong length.")
            require_room()
            if not self.season.seals.filter(number=number).update(
                **{"removed" if removed else "added": hashes}
            ):
                raise KeyError(number)
