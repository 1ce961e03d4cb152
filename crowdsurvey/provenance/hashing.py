"""The salted hash of each answer. docs/preregistration.md is the contract."""

from collections.abc import Sequence
from hashlib import sha256
from typing import Any

import pyarrow as pa
from django.db.models import QuerySet

from crowdsurvey.seasons.models import Fixture
from crowdsurvey.survey import columns, joining
from crowdsurvey.survey.models import Ballot

_OF_BALLOT = ["participant__salt", "knowledge", "quiz_score", "imported"]
_OF_BALLOT += ["participant__age_range", "participant__gender"]
_OF_ANSWER = ["pick", "confidence", "agreement", "expect_home", "expect_draw", "expect_away"]
_OF_ANSWER += ["seconds", "answered_at"]
_coded = pa.DictionaryArray.from_arrays


def answer_hashes(ballots: QuerySet[Ballot], fixtures: Sequence[Fixture]) -> list[bytearray]:
    """For each fixture, the hashes of these ballots' answers to it, end to end."""
    runs = [bytearray() for _ in fixtures]
    codes = pa.array([fixture.code for fixture in fixtures])
    ids = [fixture.pk for fixture in fixtures]
    for page, answers in columns.answers_by_ballot(ballots, _OF_BALLOT, ids, _OF_ANSWER):
        openings = joining.lines([_texts(page[name]) for name in _OF_BALLOT], "|")
        about = _coded(answers["ballot"], openings), _coded(answers["fixture"], codes)
        texts = joining.lines([*about, *(_texts(answers[name]) for name in _OF_ANSWER)], "|")
        encoded = texts.cast(pa.binary()).to_numpy(zero_copy_only=False)
        for at, text in zip(answers["fixture"].to_numpy().tolist(), encoded, strict=True):
            runs[at] += sha256(text).digest()
    return runs


def _texts(values: Any) -> Any:
    if pa.types.is_timestamp(values.type):
        return columns.stamps(values)
    return columns.mapped(values, lambda value: str(value).lower())
