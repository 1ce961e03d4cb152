import bz2
import csv
import gzip
import io
import json
import lzma
from datetime import UTC, datetime

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from crowdsurvey.exchange.refusals import Question, Refusal
from crowdsurvey.exchange.sources import zstd
from crowdsurvey.posts.reading import files, records
from crowdsurvey.posts.reading.platforms import UNDATED
from tests.posts.files import BEFORE, HEADER, SAID, lines, post, toot

AT = datetime(2017, 9, 8, 10, tzinfo=UTC)
SECONDS = int(AT.timestamp())
LATER = "2017-09-08T11:00:00Z"
ROW = f"1,{BEFORE},{SAID},ann,5\n"


def read(content, date_order=None):
    content = content if isinstance(content, bytes) else content.encode()
    file = files.PostFile(io.BytesIO(content), "Europe/London", date_order, lambda done: None)
    account, posts = records.Account(file), []
    for batch in file.batches():
        some, tally = records.read(batch)
        posts += some
        account.add(tally)
    return posts, account.notes()


def only(content):
    (record,), _ = read(content)
    return record


V1 = {
    "id_str": "1",
    "created_at": "Fri Sep 08 10:00:00 +0000 2017",
    "text": "Arsenal…",
    "extended_tweet": {"full_text": SAID},
    "user": {"id_str": "9", "followers_count": 5, "friends_count": 7},
}
V2 = {
    "data": [{"id": "1", "created_at": "2017-09-08T10:00:00.000Z", "text": SAID, "author_id": "9"}],
    "includes": {
        "users": [{"id": "9", "public_metrics": {"followers_count": 5, "following_count": 7}}]
    },
}
SKY = {
    "uri": "at://did:a/app.bsky.feed.post/k",
    "author": {"did": "did:a"},
    "record": {"text": SAID, "createdAt": "2017-09-01T00:00:00Z"},
    "indexedAt": BEFORE,
}
JETSTREAM = {
    "did": "did:a",
    "time_us": SECONDS * 10**6,
    "commit": {"collection": "app.bsky.feed.post", "rkey": "k", "record": SKY["record"]},
}
REDDIT = {"id": "1", "author": "ann", "created_utc": str(SECONDS), "body": SAID, "edited": False}


@pytest.mark.parametrize(
    ("value", "author"),
    [
        (post(author="ann", followers=5, friends=7), ("ann", 5, 7)),
        (V1, ("9", 5, 7)),
        ({"statuses": [V1]}, ("9", 5, 7)),
        (V2, ("9", 5, 7)),
        ({"feed": [{"post": SKY}]}, ("did:a", None, None)),
        (JETSTREAM, ("did:a", None, None)),
        ([toot()], ("ann@example.org", 5, 7)),
        (REDDIT, ("ann", None, None)),
        (
            {"id": 1, "author": "[deleted]", "created_utc": SECONDS, "title": SAID},
            ("", None, None),
        ),
    ],
)
@pytest.mark.parametrize("indent", [None, 2])
def test_each_platform_is_recognised_by_its_content(value, author, indent):
    record = only(json.dumps(value, indent=indent))
    assert (record.text, record.at, record.repost) == (SAID, AT, False)
    assert (record.author, record.followers, record.friends) == author


@pytest.mark.parametrize(
    "value",
    [
        V1 | {"text": "RT @a: Ars…", "retweeted_status": V1},
        post(author_id="9", referenced_tweets=[{"type": "retweeted"}]),
        {"post": SKY, "reason": {"by": {"did": "did:b"}, "indexedAt": BEFORE}},
        toot("", reblog=toot()),
        REDDIT | {"crosspost_parent": "t3_x"},
    ],
)
def test_a_repost_is_marked_and_has_the_whole_text(value):
    record = only(lines(value))
    assert (record.repost, record.text) == (True, SAID)


def test_an_edit_moves_a_posts_time():
    first = str((SECONDS * 1000 - 1_288_834_974_657) << 22)
    for value in [
        toot(edited_at=LATER),
        REDDIT | {"edited": SECONDS + 3600.0},
        post("2", LATER, edit_history_tweet_ids=[first, "2"]),
    ]:
        record = only(lines(value))
        assert (record.written, record.at) == (AT, AT.replace(hour=11))
    assert only(lines(REDDIT | {"edited": True})).at == UNDATED


def test_mastodons_markup_is_removed():
    content = '<a href="x">#<span>AFC</span></a> &amp; co<br>&lt;3'
    assert only(lines(toot(content))).text == "#AFC & co\n<3"


def wide_zstd(content):
    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 31})
    return packer.compress(content) + packer.flush()


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, wide_zstd])
@pytest.mark.parametrize("content", [HEADER + ROW, lines(post())])
def test_a_packed_file_is_read_unless_it_is_cut_short(pack, content):
    assert only(pack(content.encode())).text == SAID
    with pytest.raises(Refusal, match="damaged or cut short"):
        read(pack(content.encode())[:-6])


def test_a_bomb_is_refused():
    with pytest.raises(Refusal, match="more than 250 times"):
        read(zstd.compress(b"{" + b" " * 30_000_000))


def test_a_workbook_is_read():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write_row(1, 0, ["ID", "Created at", "Text"])
        sheet.write_row(2, 0, [12, BEFORE, SAID])
    assert only(file.getvalue())[:5] == ("12", "", AT, AT, SAID)


@pytest.mark.parametrize(
    "time", [SECONDS, SECONDS * 1000, "2017-09-08 11:00", "8 Sep 2017 06:00 -0400"]
)
def test_times_are_read_however_they_are_spelt(time):
    assert only(lines(post(at=time))).at == AT


def test_a_bare_date_is_not_taken_to_precede_that_days_games():
    assert only(lines(post(at="2017-09-08"))).at == AT.replace(hour=22, minute=59, second=59)


def test_the_order_of_day_and_month_comes_from_any_row_or_is_asked(monkeypatch):
    monkeypatch.setattr(files, "BATCH_ROWS", 1)
    content = HEADER + "1,09/08/2017 11:00,a\n"
    with pytest.raises(Question):
        read(content)
    assert read(content, "month-first")[0][0].at == AT
    assert read(content + "2,09/13/2017 11:00,b\n")[0][0].at == AT


def test_broken_lines_are_named_and_the_rest_is_read(monkeypatch):
    monkeypatch.setattr(files, "MOST_RECORD", 20_000)
    broken = ['{"id": 1', "[" * 9000, "x" * 50_000, "7", '{"id": 1, "text": ""}']
    content = "\n".join(broken).encode() + b'\n{"id": "\xe9"}\n'
    posts, notes = read(content + lines(post(at="soon"), {"delete": {}}, post(8)).encode())
    assert [each.id for each in posts] == ["8"]
    assert notes == [
        "Skipped 7 broken records:",
        "Line 1: It is not JSON: Expecting ',' delimiter at character 9.",
        "Line 2: Its JSON is nested too deeply.",
        "Line 3: It is longer than 20,000 characters.",
        "Line 4: It is not a JSON object.",
        "Line 5: It has no created_at.",
        "Line 6: It is not UTF-8 text.",
        "Line 7, created_at: “soon” is not a full date. Write it as 2026-09-13 16:25.",
    ]


def test_json_lines_may_start_with_a_line_that_is_not_json():
    assert only("# Collected on Friday\n" + lines(post())).text == SAID


def test_an_open_quote_costs_only_its_own_row():
    rows = [f'1,{BEFORE},"open', f"2,{BEFORE},b", f'3,{BEFORE},"c, d"', f"8.87E+17,{BEFORE},e"]
    posts, notes = read(HEADER + "\n".join(rows))
    assert [each.text for each in posts] == ["b", "c, d"]
    assert notes[1].startswith("Row 2: A quotation mark")
    assert notes[2].startswith("Row 5, id: A spreadsheet has rounded it")


def test_a_file_with_nothing_readable_is_refused_with_the_first_causes():
    with pytest.raises(Refusal, match=r"(?s)30 broken records.*Line 10: It has no id.$"):
        read(lines(*[{"name": "x"}] * 30))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.text('ab ,"\né'), min_size=1, max_size=5))
def test_any_text_survives_a_csv_file(texts):
    file = io.StringIO()
    rows = [[number, BEFORE, f"é{text}"] for number, text in enumerate(texts)]
    csv.writer(file).writerows([["id", "created_at", "text"], *rows])
    assert [each.text for each in read(file.getvalue())[0]] == [row[2] for row in rows]


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("id"), inner),
    max_leaves=3,
)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.sampled_from([V1, V2, V2["data"][0], SKY, JETSTREAM, REDDIT, toot(), post()]), st.data())
def test_no_value_in_one_record_stops_the_next(value, data):
    spoilt = value | {data.draw(st.sampled_from(sorted(value))): data.draw(VALUES)}
    assert read(lines(spoilt, post("last")))[0][-1].id == "last"
