"""Who picked what, packed a game to a row, so that a result never rereads a season's answers."""

import zlib
from collections.abc import Sequence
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
    games = []
    for row in rows:
        numbers = np.frombuffer(zlib.decompress(row.data), _STORED).cumsum()
        fixture, pick = np.full(len(numbers), row.fixture_id), numbers & (2**_PICK_BITS - 1)
        columns = fixture, numbers >> _PICK_BITS, pick
        games.append([each.astype(np.min_scalar_type(-1 - each.max())) for each in columns])
    return tuple(map(np.concatenate, zip(*games, strict=True)))
