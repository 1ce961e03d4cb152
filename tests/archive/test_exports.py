import json
import zipfile

import frictionless
import pandas as pd
import pytest
from django.core.management import CommandError
from django.db import DatabaseError, transaction
from django.db.backends.signals import connection_created
from python_calamine import CalamineWorkbook

from crowdsurvey.archive import contents, restoring, threads, workbook
from crowdsurvey.archive.models import Piece
from crowdsurvey.provenance.models import Seal
from crowdsurvey.seasons.models import Season
from crowdsurvey.seasons.schedule import changing
from crowdsurvey.survey import columns, packed_columns
from crowdsurvey.survey.models import Answer, Participant
from tests.archive.conftest import FORMULA
from tests.builders import member, sweep


def test_the_zip_is_a_valid_data_package_with_a_codebook(exported, tmp_path):
    with zipfile.ZipFile(exported()) as archive:
        archive.extractall(tmp_path / "package")
    report = frictionless.validate(tmp_path / "package/datapackage.json")
    assert report.valid, report.flatten(["type", "message"])
    assert len(report.tasks) == 16
    assert "| `agreement` | number |" in (tmp_path / "package/codebook.md").read_text()


def test_it_holds_no_outside_id_and_no_open_games_answer_unless_asked(exported):
    def everything(path):
        with zipfile.ZipFile(path) as archive:
            return b"".join(map(archive.read, archive.namelist()))

    assert b"outsider" not in everything(exported())
    assert b"outsider1" in everything(exported("with.zip", "--with-contacts"))
    assert sorted(set(pd.read_csv(exported("answers.csv"))["agreement"])) == [20, 85, 90]


def test_each_format_gives_the_same_answers_and_text_stays_text(exported):
    text = pd.read_csv(exported("a.csv"))
    typed = pd.read_parquet(exported("a.parquet"))
    sheet = pd.read_excel(exported("a.xlsx"), "answers", engine="calamine")
    for table in (text, sheet):
        assert list(table.columns) == list(typed.columns)
        assert list(table["agreement"]) == list(typed["agreement"])
    assert list(pd.to_datetime(text["answered_at"])) == list(typed["answered_at"])
    assert (text["home"][0], typed["home"][0], sheet["home"][0]) == (
        f"'{FORMULA}",
        FORMULA,
        FORMULA,
    )


@pytest.mark.parametrize("name", ["<b>R&D</b>", "_x0041_ \x07 {=1}", " two\nlines "])
def test_a_workbook_keeps_any_text_and_each_type(exported, study, name):
    study.teams.filter(name=FORMULA).update(name=name)
    typed = pd.read_parquet(exported("a.parquet", "--table=fixtures"))
    sheet = pd.read_excel(exported("a.xlsx"), "fixtures", engine="calamine")
    assert sheet["home"][0] == name
    assert list(sheet["kickoff"].dt.round("s")) == list(
        typed["kickoff"].dt.tz_localize(None).dt.round("s")
    )
    for column in ("closed", "away_score", "game"):
        pd.testing.assert_series_equal(sheet[column], typed[column])


def test_a_table_too_long_for_a_sheet_goes_on_in_the_next(exported, monkeypatch):
    monkeypatch.setattr(workbook, "SHEET_ROWS", 4)
    book = CalamineWorkbook.from_path(exported("a.xlsx"))
    assert [
        book.get_sheet_by_name(name, load_merged_cells=False).height - 1
        for name in ("answers", "answers 2")
    ] == [4, 2]


def test_importing_the_zip_gives_the_same_season(exported, run, study):
    run("import_season", "copy", exported())
    for report in ("leaderboard", "fixtures"):
        assert json.loads(run(report, "copy", "--format=json")) == json.loads(
            run(report, "cup", "--format=json")
        )
    copy = Season.objects.get(slug="copy")
    sweep()
    assert copy.plan.notes == study.plan.notes
    assert copy.seals.last().hash == study.seals.last().hash
    with pytest.raises(CommandError, match="exists already"):
        run("import_season", "copy", exported())


def test_a_change_during_an_export_starts_it_again(exported, study, monkeypatch):
    read = contents.Contents._forecasts

    def correct_a_result_meanwhile(self):
        monkeypatch.setattr(contents.Contents, "_forecasts", read)
        with changing(study):
            study.fixtures.filter(status="final").update(home_score=9)
        return read(self)

    monkeypatch.setattr(contents.Contents, "_forecasts", correct_a_result_meanwhile)
    with zipfile.ZipFile(exported()) as archive:
        assert pd.read_csv(archive.open("fixtures.csv"))["home_score"].max() == 9


def test_a_failed_export_leaves_no_file(exported, tmp_path, monkeypatch):
    def full_disk(self):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(contents.Contents, "_seals", full_disk)
    with pytest.raises(CommandError, match="No space left"):
        exported()
    assert list(tmp_path.iterdir()) == []


def test_a_researcher_gets_a_file_from_the_worker_and_only_when_whole(study, run, tmp_path):
    researcher = member(study, "researcher")
    for _ in range(2):
        researcher.post("/seasons/cup/data/", {"kind": "zip", "table": "answers"})
    link = f"/seasons/cup/data/exports/{study.exports.get().pk}/"
    assert researcher.get(link).status_code == 404
    sweep()
    assert link in researcher.get("/seasons/cup/data/").text
    download = researcher.get(link, headers={"Accept-Encoding": "gzip"})
    assert (tmp_path / "got.zip").write_bytes(download.getvalue()) == int(
        download["Content-Length"]
    )
    assert "Verified" in run("verify", tmp_path / "got.zip")

    leaver = study.people[2]
    leaver.client.post("/s/cup/me/erase/", leaver.token)
    assert researcher.get(link).status_code == 404
    sweep()
    assert not Piece.objects.exists()


def test_a_season_being_restored_is_out_of_sight(exported, run, admin, monkeypatch):
    seen = []

    def look(self):
        sweep()
        seen.append((Season.objects.count(), admin.get("/s/copy/").status_code))
        seen.append(self.season.forecasters.count())

    monkeypatch.setattr(restoring._Restorer, "_mentions", look)
    run("import_season", "copy", exported())
    assert seen == [(1, 404), 0]


@pytest.mark.parametrize("cut_off", [ValueError, KeyboardInterrupt])
def test_a_restoring_that_fails_or_is_killed_leaves_nothing(exported, run, monkeypatch, cut_off):
    def counts():
        return [model._base_manager.count() for model in (Season, Participant, Answer, Seal)]

    def fail(self):
        raise cut_off

    file, before = exported(), counts()
    run("import_season", "first", file)
    twice = [2 * after - first for first, after in zip(before, counts(), strict=True)]
    with monkeypatch.context() as patch:
        patch.setattr(restoring._Restorer, "_sealed_answers", fail)
        with pytest.raises((CommandError, KeyboardInterrupt)):
            run("import_season", "second", file)
    assert Season.with_unfinished.count() == (2 if cut_off is ValueError else 3)
    run("import_season", "second", file)
    assert counts() == twice


def test_pages_of_any_size_give_the_same_tables(exported, run, monkeypatch):
    whole = exported("whole.csv").read_text()
    monkeypatch.setattr(columns, "BALLOTS_AT_ONCE", 2)
    monkeypatch.setattr(columns, "ROWS_AT_ONCE", 2)
    monkeypatch.setattr(columns, "ROWS_A_PAGE", 3)
    assert sorted(exported("paged.csv").read_text().splitlines()) == sorted(whole.splitlines())
    assert "6 answers match it" in run("verify", exported())


@pytest.fixture
def opened():
    """The connections made during the test."""
    made = []

    def note(connection, **_):
        made.append(connection)

    connection_created.connect(note)
    yield made
    connection_created.disconnect(note)


def test_threads_read_the_same_tables_and_leave_no_connection_open(
    transactional_db, exported, opened, monkeypatch
):
    def tables():
        with zipfile.ZipFile(exported()) as archive:
            return {name: archive.read(name) for name in archive.namelist() if ".csv" in name}

    with transaction.atomic():
        alone = tables()
    assert not opened
    monkeypatch.setattr(columns, "BALLOTS_AT_ONCE", 1)
    monkeypatch.setattr(threads, "READS_AHEAD", 1)
    assert tables() == alone
    assert {each.connection for each in opened} == {None}


def test_a_read_that_fails_in_a_thread_leaves_no_file(
    transactional_db, exported, opened, monkeypatch, tmp_path
):
    def fail(cursor, *_):
        cursor.execute("SELECT * FROM nowhere")

    monkeypatch.setattr(packed_columns, "fetch", fail)
    with pytest.raises(DatabaseError, match="nowhere"):
        exported()
    assert not list(tmp_path.glob("*.zip"))
    assert {each.connection for each in opened} == {None}
