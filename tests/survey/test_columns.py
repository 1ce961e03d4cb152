import math
import random
from datetime import UTC, datetime

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crowdsurvey.survey import columns, joining
from crowdsurvey.survey.models import Answer, Ballot, Participant
from tests.builders import make_season

FIELDS = "pk", "confidence", "agreement", "answered_at", "expect_home"


@pytest.mark.django_db
def test_numbers_times_and_blanks_are_read_exactly():
    season, chance = make_season(games=1), random.Random(0)
    floats = [None, 0, 57, 0.057, -0.057, 0.1 + 0.2, 100 / 3, 5e-324, 2.0**63, -1e300, math.inf]
    floats += [chance.uniform(0, 100) for _ in range(100)]
    floats += [round(chance.uniform(0, 10**digits), 3) for digits in range(20)]
    times = [datetime(1999, 1, 2, tzinfo=UTC), None, datetime(2031, 5, 6, 7, 8, 9, 120, UTC)]
    for at, number in enumerate(floats):
        person = Participant.objects.create(season=season)
        Ballot.objects.create(participant=person, week=season.weeks.get()).answers.create(
            pk=2**62 + at,
            fixture=season.fixtures.get(),
            pick=0,
            confidence=at % 6 or None,
            agreement=number,
            answered_at=times[at % 3],
        )
    found = columns.read(Answer.objects.all(), *FIELDS).sort_by("pk")
    assert found.to_pylist() == list(Answer.objects.order_by("pk").values(*FIELDS))
    assert columns.read(Answer.objects.filter(pick=1), *FIELDS) == found[:0]
    assert columns.read(Answer.objects.filter(pk=2**62), *FIELDS) == found[:1]


@pytest.mark.django_db
def test_pages_keep_their_order_and_any_text(monkeypatch):
    monkeypatch.setattr(columns, "ROWS_A_PAGE", 2)
    season = make_season(games=1)
    for at, text in enumerate(["", "null", "-", '["a"]', ' \\"é\n\t🏈 ', "7"]):
        Ballot.objects.create(
            participant=Participant.objects.create(season=season),
            week=season.weeks.get(),
            exclusion=text,
            imported=bool(at % 2),
            order=[at, 1],
        )
    fields = "exclusion", "imported", "participant__salt", "participant__contact__email"
    pages = columns.pages(Ballot.objects.all(), *fields, "order")
    rows = [row for page in pages for row in page.to_pylist()]
    assert [row.pop("order") for row in rows] == [f"[{at}, 1]" for at in range(6)]
    assert rows == list(Ballot.objects.order_by("pk").values("pk", *fields))


@given(
    st.lists(st.lists(st.none() | st.text(max_size=3), min_size=1, max_size=4), min_size=1),
    st.tuples(*[st.sampled_from(["", ",", "<é>"])] * 4),
    st.sampled_from([1, 7, 200]),
    st.randoms(use_true_random=True),
)
def test_lines_are_the_same_however_their_columns_are_held(choices, marks, rows, chance):
    separator, start, end, blank = marks
    cells = [chance.choices(texts, k=rows) for texts in choices]
    cells.append(cells[-1])
    arrays = [pa.array(["cut off", *column], pa.string()) for column in cells]
    held = [chance.choice([each, each.dictionary_encode()])[1:] for each in arrays]
    assert joining.lines(held, separator, start=start, end=end, blank=blank).to_pylist() == [
        start + separator.join(blank if text is None else text for text in row) + end
        for row in zip(*cells, strict=True)
    ]
