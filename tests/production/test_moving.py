"""Real servers, backed up while people answer, from SQLite to PostgreSQL and back."""

import asyncio
import json
import sqlite3
import time
import zipfile
from contextlib import closing

import httpx
import psycopg

from tests.installation import Installation
from tests.participants import Participant
from tests.production.browsing import ACCOUNT, create_owner, submit
from tests.production.capped import run_capped

GAMES = """week,kickoff,home,away,home_score,away_score
1,2020-11-01T18:00Z,NE,KC,20,17
1,2020-11-01T18:00Z,GB,SF,3,9
2,2041-11-03T18:00Z,KC,NE,,
2,2041-11-03T18:00Z,SF,GB,,
"""
ANSWERS = "participant,week,home,away,pick,confidence,agreement,knowledge\n" + "".join(
    f"{n},1,NE,KC,{'NE' if n % 3 else 'KC'},{1 + n % 5},{40 + n},extremely\n"
    f"{n},1,GB,SF,{'GB' if n % 2 else 'SF'},{1 + n % 4},{70 - n},extremely\n"
    for n in range(20)
)
STORED = """
    SELECT pseudonym, fixture_id, pick, agreement FROM survey_answer AS answer
    JOIN survey_ballot AS ballot ON ballot.id = answer.ballot_id
    JOIN survey_participant AS person ON person.id = ballot.participant_id WHERE NOT imported
"""


def back_up_under_load(site, name):
    """Gives the answers that were acknowledged before the backup began, and all that were."""
    people = []

    async def keep_answering(backup):
        while len(people) < 12 or not backup.done():
            people.append(person := Participant(f"{site.url}/s/nfl/", pause=0.05))
            await person.fill()

    async def back_up():
        while len(people) < 12:
            await asyncio.sleep(0.01)
        began = time.time()
        await asyncio.to_thread(site.run, "backup", name)
        return began

    async def both():
        backup = asyncio.create_task(back_up())
        await asyncio.gather(*(keep_answering(backup) for _ in range(4)))
        return await backup

    began = asyncio.run(both())
    replies = [reply for person in people for reply in person.replies]
    rows = {
        (each.pseudonym, each.fixture, each.values["pick"], each.values["agreement"]): each
        for each in replies
    }
    early = {row for row, reply in rows.items() if reply.replied_at < began}
    assert all(reply.saved for reply in replies)
    assert set() < early < set(rows)
    return early, set(rows)


def succeed(site, *commands):
    outcomes = run_capped(site, commands)
    assert [each["status"] for each in outcomes] == [0] * len(commands), outcomes
    return [each["said"] for each in outcomes]


def test_a_study_moves_between_databases_while_people_answer(embedded, production, tmp_path):
    production.home = tmp_path / "new"
    production.environment["CROWDSURVEY_HOME"] = str(production.home)
    embedded.environment["WEB_CONCURRENCY"] = production.environment["WEB_CONCURRENCY"] = "1"
    (tmp_path / "games.csv").write_text(GAMES)
    (tmp_path / "answers.csv").write_text(ANSWERS)
    leaderboard = ["leaderboard", "nfl", "--format", "csv"]
    *_, board = succeed(
        embedded,
        ["import_fixtures", "nfl", "games.csv"],
        ["import_answers", "nfl", "answers.csv"],
        ["export", "nfl", "old.zip"],
        leaderboard,
    )
    assert "surprisingly_popular" in board
    head = json.loads(zipfile.ZipFile(tmp_path / "old.zip").read("datapackage.json"))
    printed = embedded.serve("serve", "--only", "web")
    admin, fan, newcomer = (httpx.Client(follow_redirects=True, timeout=60) for _ in range(3))
    create_owner(admin, printed)
    for values in ({}, {"knowledge": 5}, {"pick": 0, "confidence": 3, "agreement": 60}):
        submit(fan, f"{embedded.url}/s/nfl/", **values)
    fans_data = fan.get(f"{embedded.url}/s/nfl/me/data.json").json()
    fans = {fans_data["pseudonym"]}

    early, acknowledged = back_up_under_load(embedded, "sqlite.zip")
    *_, moved_board = succeed(
        production,
        ["restore", "sqlite.zip"],
        ["export", "nfl", "new.zip"],
        leaderboard,
    )
    assert moved_board == board
    production.run("verify", "new.zip", "--head", head["crowdsurvey"]["head"])
    with psycopg.connect(production.environment["DATABASE_URL"]) as database:
        moved = {row for row in database.execute(STORED) if row[0] not in fans}
    assert early <= moved <= acknowledged

    production.serve("serve", "--only", "web")
    assert fan.get(f"{production.url}/s/nfl/me/data.json").json() == fans_data
    assert admin.get(f"{production.url}/seasons/nfl/").url.path == "/seasons/nfl/"
    assert submit(newcomer, f"{production.url}/seasons/nfl/", **ACCOUNT).url.path == "/seasons/nfl/"

    early, acknowledged = back_up_under_load(production, "postgresql.zip")
    again = ["restore", "postgresql.zip", "--overwrite"]
    assert "is running" in run_capped(embedded, [again])[0]["said"]
    elsewhere = production.environment | {"CROWDSURVEY_HOME": str(tmp_path / "elsewhere")}
    assert "is running" in Installation(tmp_path / "elsewhere", **elsewhere).attempt(*again).stderr
    embedded.servers[0].terminate()
    embedded.servers[0].wait()
    assert succeed(embedded, again, leaderboard)[1] == board
    with closing(sqlite3.connect(embedded.home / "crowdsurvey.sqlite3")) as database:
        back = {row for row in database.execute(STORED) if row[0] not in fans}
    assert moved | early <= back <= moved | acknowledged
