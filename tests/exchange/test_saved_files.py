"""Files as people save them give the clean file's result, or say why they cannot."""

import gzip
import io
from contextlib import suppress
from datetime import datetime

import pytest
import xlsxwriter
from django.core.management import CommandError
from hypothesis import given, settings
from hypothesis import strategies as st

from crowdsurvey.exchange import cells, dates
from crowdsurvey.exchange.refusals import BadCell, Refusal
from crowdsurvey.exchange.tables import Layout, open_table
from crowdsurvey.seasons.models import Fixture, Season
from crowdsurvey.spreadsheets import as_text
from tests.exchange.samples import CLUBS, games

EUROPEAN = CLUBS.replace(",", ";").replace(".", ",")


def workbook(rows, first_row=0, stray=None):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"default_date_format": "dd/mm/yy hh:mm"}) as book:
        book.add_worksheet("Notes").write(0, 0, "Read me")
        sheet = book.add_worksheet()
        for number, row in enumerate(rows, first_row):
            sheet.write_row(number, 1, row)
        if stray:
            sheet.write(stray, "x")
    return content.getvalue()


EVENING = datetime.fromisoformat("2023-08-14 19:45")
SHEET = [
    CLUBS.splitlines()[0].split(","),
    [1, datetime.fromisoformat("2023-08-13 15:00"), "Atlético", "São Paulo", 2, 1, 1.85],
    [1, EVENING, "Bayern München", "Leeds", None, None, 2.5],
]
SAVED = {
    "clean": CLUBS,
    "decimal commas": EUROPEAN,
    "sep line": "sep=;\r\n" + EUROPEAN,
    "tabs in UTF-16": CLUBS.replace(",", "\t").encode("utf-16"),
    "BOM": CLUBS.encode("utf-8-sig"),
    "Windows": CLUBS.replace("\n", "\r\n").encode("cp1252"),
    "Windows, with accents far down": CLUBS.replace("\n", "\n" * 300_000, 1).encode("cp1252"),
    "old Mac line ends": CLUBS.replace("\n", "\r"),
    "title and blank rows": "Our games\n\n" + CLUBS.replace("\n", "\n,,\n \n"),
    "headers retyped": CLUBS.replace("home_score", " Home Score").replace("kickoff", "Kick-off"),
    "NA and 2.0": CLUBS.replace(",,,", ",NA,NA,").replace(",2,1,", ",2.0,1.0,"),
    "week in words": CLUBS.replace("\n1,", "\nWeek 1,", 1).replace("\n1,", "\n1.0,"),
    "gzip": gzip.compress(CLUBS.encode()),
    "xlsx": workbook(SHEET, first_row=2),
    "gzipped xlsx": gzip.compress(workbook(SHEET)),
}


@pytest.mark.parametrize("saved", SAVED)
def test_every_way_of_saving_gives_the_same_season(load, saved):
    load("fixtures", SAVED[saved])
    assert games() == [
        ("1", "2023-08-13 14:00", "Atlético v São Paulo", "2–1"),
        ("1", "2023-08-14 18:45", "Bayern München v Leeds", "scheduled"),
    ]
    assert [game.home_odds for game in Fixture.objects.all()] == [1.85, 2.5]


BROKEN = {
    "The file is empty": "",
    "a header but no rows": CLUBS.splitlines()[0],
    "no column kickoff. If “kickof” is": CLUBS.replace("kickoff", "kickof"),
    "two columns named home": CLUBS.replace("home_odds", "Home"),
    "Row 2: It has more cells": CLUBS.replace("1.85", "1,85"),
    "Row 3: A quotation mark": CLUBS.replace("Leeds", '"Leeds'),
    "Row 5, column home_score: “two” is not a number": workbook(
        [*SHEET[:2], [*SHEET[2][:4], "two", 1]], first_row=2
    ),
    "damaged or cut short": gzip.compress(CLUBS.encode())[:-9],
    "more than 250 times its size": gzip.compress(b"\n" * 30_000_000),
    "Delete stray cells": workbook(SHEET, stray="XFD1048576"),
    "A line is longer": "x" * 600_000,
    "more than 500 columns": CLUBS.replace("\n", ",x" * 500 + "\n"),
    "more than 10,000 rows": CLUBS + "1,2023-08-14,A,B\n" * 10_000,
}


@pytest.mark.parametrize("cause", BROKEN)
def test_a_broken_file_is_refused_with_its_cause_and_creates_nothing(load, cause):
    with pytest.raises(CommandError, match=cause):
        load("fixtures", BROKEN[cause])
    assert not Season.objects.exists()


@pytest.mark.parametrize(
    "text",
    [
        "2023-09-13T16:25:00-04:00",
        "2023-09-13 20:25 UTC",
        "13/09/2023 16:25",
        "9/13/23 4:25 PM",
        "13.09.2023 16.25",
        "Wed, 13 Sep 2023 4:25pm ET",
        "September 13, 2023 22:25 UTC+2",
        "2023/09/13 16:25",
        "45182.684028",
    ],
)
def test_spellings_of_one_instant_agree(load, text):
    load("fixtures", f'week,kickoff,home,away\n1,"{text}",Bills,Jets')
    assert games()[0][1] == "2023-09-13 20:25"


@pytest.mark.parametrize(
    "text", ["13 September", "16:25", "2023-02-30", "2023-09-13 16:25 IST", "2023-11-05 01:30"]
)
def test_a_time_that_is_not_one_instant_is_refused(load, text):
    with pytest.raises(CommandError, match="Row 2, column kickoff"):
        load("fixtures", f"week,kickoff,home,away\n1,{text},Bills,Jets")


def test_the_order_of_day_and_month_is_asked_unless_the_column_shows_it(load):
    file = "week,kickoff,home,away\n1,03/04/2023,A,B\n"
    with pytest.raises(CommandError, match="--date-order"):
        load("fixtures", file)
    load("fixtures", file, "--date-order", "month-first")
    assert games()[0][1] == "2023-03-04 00:00"
    load("fixtures", file + "2,13/04/2023,B,A")
    assert games()[0][1] == "2023-04-02 23:00"


@settings(derandomize=True, deadline=None)
@given(st.text("=+-@'a1", min_size=2))
def test_guarded_text_is_restored(text):
    assert cells.clean(as_text(text)) == text


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.text("0123456789/.-: TZ+eE,%apmSW²", max_size=24))
def test_any_cell_is_read_within_its_range_or_refused(text):
    with suppress(BadCell):
        assert 1850 <= dates.moment(text).year <= 2200
    with suppress(BadCell):
        assert 0 <= cells.probability(text) <= 1


@settings(derandomize=True, deadline=None)
@given(st.sampled_from([b"", b"a,b\n", b"PK\x03\x04", b"\x1f\x8b"]), st.binary(max_size=60))
def test_any_bytes_are_read_or_refused(start, rest):
    with suppress(Refusal), open_table(io.BytesIO(start + rest), [Layout(("a", "b"))]) as table:
        assert all(row > 1 and a and b for row, a, b in table.rows({"a": str, "b": str}))
