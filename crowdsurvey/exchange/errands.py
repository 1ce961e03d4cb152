"""Sharing an upload's work among Celery workers, through the database that they all reach.

Whoever runs the upload does errands too, and never waits long for another worker. So a lost
message, a dead worker or a full pool slows the work and cannot stop it.
"""

import json
import time
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from crowdsurvey.exchange.models import Errand

MOST_UNDER_WAY = 8
PATIENCE_SECONDS = 10

Work = Callable[[Any], Any]
"""Takes and gives what JSON can hold, and changes nothing, so it may be done twice."""


def share_out(
    upload_id: int, work: Work, items: Iterable[Any], send: Callable[[int], object]
) -> Iterator[Any]:
    """Each item's outcome, in order. `send` asks a worker to `run` the errand with that id."""
    errands = Errand.objects.filter(upload=upload_id)
    errands.delete()  # Those of an attempt that was cut off.
    under_way: deque[tuple[int, Any]] = deque()
    for item in items:
        errand = Errand.objects.create(upload_id=upload_id, content=_packed(item))
        under_way.append((errand.pk, item))
        send(errand.pk)
        if len(under_way) == MOST_UNDER_WAY:
            yield _collect(*under_way.popleft(), work)
    while under_way:
        yield _collect(*under_way.popleft(), work)


def run(errand_id: int, work_for: Callable[[Errand], Work]) -> None:
    errands = Errand.objects.filter(pk=errand_id)
    if _take(errand_id) and (errand := errands.select_related("upload__season").first()):
        errands.update(outcome=_packed(work_for(errand)(_unpacked(errand.content))))


def _take(errand_id: int) -> bool:
    return bool(Errand.objects.filter(pk=errand_id, taken=False).update(taken=True))


def _collect(errand_id: int, item: Any, work: Work) -> Any:
    errands, outcome = Errand.objects.filter(pk=errand_id), None
    if not _take(errand_id):
        deadline = time.monotonic() + PATIENCE_SECONDS
        outcomes = errands.values_list("outcome", flat=True)
        while not (outcome := outcomes.first()) and time.monotonic() < deadline:
            time.sleep(0.05)
    errands.delete()
    return _unpacked(outcome) if outcome else work(item)


def _packed(value: Any) -> bytes:
    return zlib.compress(json.dumps(value).encode(), 1)


def _unpacked(content: bytes | memoryview) -> Any:
    return json.loads(zlib.decompress(content))
