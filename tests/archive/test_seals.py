import hashlib
import json
import zipfile

import pytest
from django.core.management import CommandError

from crowdsurvey.provenance.sealing import unsealed_seasons
from crowdsurvey.seasons.models import Season
from crowdsurvey.seasons.schedule import changing
from crowdsurvey.survey.models import Answer, Ballot
from tests.builders import Person, enter_result, make_season, sweep


def story(season, after=0):
    return [(seal.kind, seal.cause) for seal in season.seals.filter(number__gt=after)]


def tampered(path, name, old, new, *, checksums=True):
    """The export with one text replaced, by somebody who may also mend the checksums."""
    with zipfile.ZipFile(path) as archive:
        files = {each: archive.read(each).decode() for each in archive.namelist()}
    assert old in files[name]
    before, files[name] = files[name], files[name].replace(old, new, 1)
    if checksums:
        sums = [hashlib.sha256(text.encode()).hexdigest() for text in (before, files[name])]
        files["datapackage.json"] = files["datapackage.json"].replace(*sums)
    with zipfile.ZipFile(path, "w") as archive:
        for each, text in files.items():
            archive.writestr(each, text)
    return path


def test_answers_are_sealed_at_closing_and_forecasts_at_kickoff(db, time_machine):
    season = make_season(games=2)
    Person(season).begin().finish()
    sweep()
    assert story(season) == []
    first, second = season.fixtures.all()
    time_machine.move_to(first.kickoff)
    sweep()
    assert [kind for kind, _ in story(season)] == [
        "game",
        "game",
        "answers",
        "answers",
        "forecasts",
    ]
    time_machine.move_to(second.kickoff)
    sweep()
    assert story(season, 5) == [("forecasts", "")]
    assert not unsealed_seasons().exists()


def test_an_untouched_export_verifies_against_its_published_head(study, exported, run):
    early = study.seals.first()
    printed = run("verify", exported(), "--head", early.hash.upper())
    assert "Sealed by kick-off: 2 of 2 games. Revisions: none." in printed
    assert "The published hash is seal 1" in printed
    assert (early.kind, Season.objects.count()) == ("plan", 1)
    with pytest.raises(CommandError, match="not in this chain"):
        run("verify", exported(), "--head", "0" * 64)


def test_it_still_verifies_a_year_later(study, exported, run, time_machine):
    path = exported()
    time_machine.shift(365 * 24 * 3600)
    assert "Verified" in run("verify", path)


def test_the_documented_recipe_gives_a_sealed_hash(study):
    answer = Answer.objects.filter(fixture__closed=True).first()
    time = f"{answer.answered_at:%Y-%m-%dT%H:%M:%S.%fZ}"
    line = f"{answer.ballot.participant.salt}|5||false||woman|{answer.fixture.code}"
    line += f"|0|3|90.0||||{answer.seconds}|{time}"
    sealed = study.seals.get(kind="answers", subject=answer.fixture.code)
    assert hashlib.sha256(line.encode()).digest() in bytes(sealed.added)


def test_corrections_exclusions_and_imports_append_marked_revisions(
    study, admin, exported, run, tmp_path
):
    before = list(study.seals.values_list("hash", flat=True))
    enter_result(admin, study.fixtures.first(), home_score=5)
    sweep()
    assert ("result", "correction") in story(study, len(before))
    admin.post("/seasons/cup/people/", {"ballots": Ballot.objects.first().pk, "reason": "Rushed"})
    (tmp_path / "late.csv").write_text(
        "participant,week,home,away,pick\nlate,1,Team C,Team D,Team C\n"
    )
    run("import_answers", "cup", tmp_path / "late.csv")
    sweep()
    assert {
        ("exclusions", "exclusion"),
        ("answers", "import"),
        ("forecasts", "new forecasts"),
    } <= set(story(study))
    assert list(study.seals.values_list("hash", flat=True))[: len(before)] == before
    printed = run("verify", exported(), "--head", before[-1])
    assert "correction 1" in printed
    assert "1 of 4 ballots came from a file" in printed
    assert "departed from its plan" in admin.get("/seasons/cup/data/plan/").text
    assert "Exclusion" in admin.get("/seasons/cup/data/seals/?revisions").text


def test_after_an_erasure_the_chain_checks_and_names_what_is_lost(study, exported, run):
    head, leaver = study.seals.last().hash, study.people[2]
    salt = study.participants.order_by("pk").last().salt
    leaver.client.post("/s/cup/me/erase/", leaver.token)
    path = exported()
    printed = run("verify", path, "--head", head)
    assert "can no longer be recomputed" in printed
    assert "Team C v Team D (week 1)" in printed
    with zipfile.ZipFile(path) as archive:
        assert not any(salt.encode() in archive.read(name) for name in archive.namelist())


def test_an_answer_edited_in_the_database_cannot_be_hidden(study, exported, run):
    with changing(study):
        Answer.objects.filter(agreement=20).update(agreement=21)
        study.weeks.update(needs_aggregating=True)
    with pytest.raises(CommandError, match="changed outside crowdsurvey"):
        run("verify", exported())


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("answers.csv", ",3,85,", ",3,84,", r"differs from what was sealed \(answers\)"),
        ("answers.csv", ",3,85,", ",9,85,", "answers.csv holds what cannot be"),
        ("answers.csv", '"extremely"', '"very"', "do not follow from the raw data"),
        ("ballots.csv", '"extremely"', '"very"', r"differs from what was sealed \(answers\)"),
        ("ballots.csv", "false,false,,false", 'false,false,"Odd",false', r"\(exclusions\)"),
        ("fixtures.csv", '"final",1,2', '"final",3,2', r"\(result\)"),
        ("plan.csv", '"majority"', '"elo"', r"\(plan\)"),
        ("forecasts.csv", ",3,0\n", ",3,1\n", "recomputing gives correct 0.0, not 1.0"),
        ("leaderboard.csv", ",2,2,0,1,", ",2,1,0,1,", "recomputing gives correct 2.0, not 1.0"),
        ("seals.csv", "1\\u20132", "3\\u20132", "does not match its own hash"),
        ("sealed_answers.csv", ",false,", ",true,", "are not those that it sealed"),
        ("datapackage.json", '"sealed_at": "2', '"sealed_at": "1', "does not verify"),
    ],
)
def test_tampering_is_found_even_with_mended_checksums(exported, run, name, old, new, message):
    with pytest.raises(CommandError, match=message):
        run("verify", tampered(exported(), name, old, new))


def test_a_damaged_or_foreign_file_is_named_as_such(exported, run, tmp_path):
    with pytest.raises(CommandError, match=r"teams\.csv has been changed"):
        run("verify", tampered(exported(), "teams.csv", "Team B", "Team Z", checksums=False))
    (tmp_path / "cut.zip").write_bytes(exported().read_bytes()[:-50])
    with zipfile.ZipFile(tmp_path / "bomb.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("answers.csv", bytes(20_000_000))
    with zipfile.ZipFile(tmp_path / "other.zip", "w") as archive:
        archive.writestr("datapackage.json", json.dumps({"name": "other"}))
    causes = {
        "cut": "not a whole zip",
        "bomb": "unpacks to",
        "other": "not a crowdsurvey export",
        "absent": "cannot be read",
    }
    for name, cause in causes.items():
        with pytest.raises(CommandError, match=cause):
            run("verify", tmp_path / f"{name}.zip")


def test_a_plan_is_frozen_once_and_only_before_the_first_closing(admin, time_machine):
    def freeze(season, method):
        plan = {"method": method, "rival": "elo", "crowd": season.crowds.first().pk, "sure": "on"}
        return admin.post(f"/seasons/{season.slug}/data/plan/", plan, follow=True).text

    early, late = make_season(), make_season("late")
    assert "Frozen" in freeze(early, "majority")
    freeze(early, "surprisingly_popular")
    assert Season.objects.get(slug="cup").plan.method == "majority"
    time_machine.move_to(late.weeks.get().closes_at)
    assert "before the first game closes" in freeze(late, "majority")
