"""Who picked what, packed a game to a row, so that a result never rereads a season's answers."""

import zlib
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from crowdsurvey.forecasts.models import PackedPicks
from crowdsurvey.seasons.models import Week
from crowdsurvey.survey.models import Ballot

_STORED = np.dtype("<i8")
_PICK_BITS = 2


def pack(
    week: Week, ballot: NDArray[np.int64], fixture: NDArray[np.int64], pick: NDArray[np.int64]
) -> list[PackedPicks]:
    owners = dict(Ballot.objects.filter(week=week).values_list("pk", "participant"))
    ballots, row = np.unique(ballot, return_inverse=True)
    # A ballot may have been erased since it was read. The refresh then starts again.
    person = np.array([owners.get(pk, 0) for pk in ballots.tolist()], dtype=np.int64)[row]
    numbers = person << _PICK_BITS | pick
    packed = []
    for pk in np.unique(fixture).tolist():
        gaps = np.diff(np.sort(numbers[fixture == pk]), prepend=0).astype(_STORED)
        packed.append(PackedPicks(fixture_id=pk, data=zlib.compress(gaps.tobytes(), level=1)))
    return packed


def unpack(rows: Sequence[PackedPicks]) -> tuple[NDArray[Any], ...]:
    """Each answer's fixture id, participant id and pick, in the least memory that holds them."""
    # Unpacking twice is quick. Joining the games' own arrays would take twice the memory.
    sizes, lasts = zip(*((len(each), each[-1]) for each in map(_numbers, rows)), strict=True)
    ids = [row.fixture_id for row in rows]
    fixture = np.repeat(np.array(ids, _smallest(max(ids))), sizes)
    person = np.empty(len(fixture), _smallest(max(lasts) >> _PICK_BITS))
    pick = np.empty(len(fixture), np.int8)
    for row, (start, stop) in zip(rows, pairwise(accumulate(sizes, initial=0)), strict=True):
        person[start:stop], pick[start:stop] = np.divmod(_numbers(row), 2**_PICK_BITS)
    return fixture, person, pick


def _numbers(row: PackedPicks) -> NDArray[np.int64]:
    return np.frombuffer(zlib.decompress(row.data), _STORED).cumsum()


def _smallest(largest: int) -> np.dtype[Any]:
    return np.min_scalar_type(-1 - largest)
