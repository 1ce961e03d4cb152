"""A live season on a real installation: what its admin does, and what must hold afterwards.

The checks compare the database, read with the bare driver, with what the participants were told.
"""

import json
import sqlite3
import time
from collections import Counter
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

import httpx
import psycopg

from tests.faults.crowd import Crowd
from tests.faults.services import Postgres, Redis
from tests.installation import Installation, eventually, free_port
from tests.servers import MailServer

GAMES = 4
_CAUGHT_UP = """
    SELECT 1 FROM seasons_season season JOIN provenance_bookmark mark ON mark.season_id = season.id
    WHERE slug = 'live' AND forecast_revision = season.revision AND mark.revision = season.revision
"""
_ANSWERS = """
    SELECT pseudonym, fixture_id, pick, confidence, agreement, answered_at FROM survey_answer
    JOIN survey_ballot ballot ON ballot.id = ballot_id
    JOIN survey_participant person ON person.id = participant_id
    WHERE NOT imported
"""
_MAJORITIES = """
    SELECT fixture_id, size FROM forecasts_forecast
    JOIN forecasts_forecaster forecaster ON forecaster.id = forecaster_id
    JOIN survey_crowd crowd ON crowd.id = crowd_id WHERE method = 'majority' AND slug = 'all'
"""
_SEALS = """
    SELECT fixture.id, body FROM provenance_seal JOIN seasons_fixture fixture ON code = subject
    WHERE kind = 'answers'
"""


@contextmanager
def new_study(home, *, production, weeks, panel=0):
    """At the production size it has a PostgreSQL and a Redis of its own."""
    with ExitStack() as stack:
        services, smtp = {}, stack.enter_context(MailServer())
        variables = {"EMAIL_URL": f"smtp://127.0.0.1:{smtp.port}"}
        if production:
            services = {"PostgreSQL": Postgres(), "Redis": Redis()}
            urls = [stack.enter_context(service).url for service in services.values()]
            variables |= dict(zip(("DATABASE_URL", "REDIS_URL"), urls, strict=True))
        checkout = str(Path(__file__).parents[2])
        site = stack.enter_context(Installation(home, PYTHONPATH=checkout, **variables))
        log = stack.enter_context((home.parent / "servers.log").open("a+"))
        try:
            yield Study(site, services, smtp, log, weeks, panel)
        except BaseException as error:
            error.add_note(f"The servers' log ends:\n{Path(log.name).read_text()[-4000:]}")
            raise


class Study:
    def __init__(self, site, services, smtp, log, weeks, panel):
        self.site, self.services, self.smtp, self.log, self.panel = site, services, smtp, log, panel
        seed = f"from tests.faults.seed import seed; seed({weeks}, {GAMES}, {panel})"
        self._token = site.run("shell", "--no-imports", "--command", seed).strip()
        self.supervisors = {}
        """By port."""
        self.closings = {}
        """By fixture, the earliest and the latest instant at which it can have closed."""

    def serve(self, *options, port=None):
        port = port or free_port()
        self.site.serve("serve", *options, port=port, stderr=self.log)
        self.supervisors[port] = self.site.servers[-1]

    def crowd(self, at_once, pause):
        urls = [f"http://127.0.0.1:{port}/s/live/" for port in self.supervisors]
        return Crowd(urls, at_once, pause)

    def rows(self, query):
        if url := self.site.environment.get("DATABASE_URL"):
            database = psycopg.connect(url)
        else:
            database = sqlite3.connect(self.site.home / "crowdsurvey.sqlite3", timeout=60)
        with closing(database):
            return database.execute(query).fetchall()

    def call(self, method, path, **body):
        """Through the API, trying again while it says that it is away."""

        def attempt():
            url = f"{self.site.url}/api/v1/seasons/live/{path}"
            headers = {"Authorization": f"Bearer {self._token}"}
            options = {"json": body or None, "headers": headers, "timeout": 60}
            reply = httpx.request(method, url, **options, verify=False, trust_env=False)
            assert reply.status_code in (200, 503), reply.text
            return reply.is_success and reply.json()

        return eventually(attempt)

    def _kick_off(self, game, instant):
        kickoff = datetime.fromtimestamp(instant, UTC).isoformat()
        self.call("PATCH", f"fixtures/{game}/", kickoff=kickoff, closes_week=True)

    def close_next_week(self, seconds):
        """Bring its first kick-off forward to about this far ahead, and return that instant."""
        games = self.call("GET", "fixtures/?closed=false")["results"][:GAMES]
        self._games, instant = [game["id"] for game in games], round(time.time() + seconds)
        self._kick_off(self._games[0], instant)
        # A busy machine may get that done only after the instant.
        self.closings |= dict.fromkeys(self._games, (instant, max(instant, time.time())))
        return instant

    def is_closed_by_the_sweep(self):
        query = f"SELECT 1 FROM seasons_fixture WHERE closed AND id = {self._games[0]}"
        eventually(lambda: self.rows(query), every=0.05)

    def enter_results(self):
        for game in self._games:
            self._kick_off(game, self.closings[game][0])
            self.call("PUT", f"fixtures/{game}/result/", home_score=1, away_score=game % 2 * 2)

    def catches_up(self):
        eventually(lambda: self.rows(_CAUGHT_UP), every=0.1)

    def check_answers(self, crowd):
        """What is stored is what was acknowledged, and the deadline decided which that was."""
        stored = self.rows(_ANSWERS)
        told = Counter(
            (r.pseudonym, r.fixture, *r.values.values()) for r in crowd.replies if r.saved
        )
        found = Counter(row[:5] for row in stored)
        assert told, "nobody answered"
        assert not told - found, f"acknowledged, but lost: {told - found}"
        assert not found - told, f"stored twice, or though refused: {found - told}"
        never = (float("inf"),) * 2
        for reply in crowd.replies:
            earliest, latest = self.closings.get(reply.fixture, never)
            assert not reply.saved or reply.sent_at < latest, f"accepted after closing: {reply}"
            assert reply.saved or reply.replied_at >= earliest, f"refused before closing: {reply}"
        for row in stored:
            at = datetime.fromisoformat(str(row[5])).replace(tzinfo=UTC).timestamp()
            assert at < self.closings.get(row[1], never)[1], f"stored after closing: {row}"
        raw = [page for _, status, page in crowd.troubles if status not in (0, 503)]
        assert not raw, f"{len(raw)} error pages, such as: {raw[0]}"

    def check_forecasts_and_seals(self, crowd):
        """Each closed game has one majority and one seal, of just the acknowledged answers."""
        given = Counter(r.fixture for r in crowd.replies if r.saved and r.fixture in self.closings)
        assert given, "nobody answered a game that closed"
        assert sorted(self.rows(_MAJORITIES)) == sorted(given.items()), "not counted once each"
        sealed = [(game, json.loads(body)["data"]["added"]) for game, body in self.rows(_SEALS)]
        assert sorted(sealed) == sorted((g, given[g]) for g in self.closings), "not sealed once"

    def check_leaderboard(self):
        """`verify` recomputes an export from its raw answers, in an empty database."""
        shown = self.call("GET", "leaderboard/"), self.call("GET", "seals/")["head"]
        assert shown[0]["games"] == len(self.closings)
        package = self.site.home.parent / "live.zip"
        self.site.run("export", "live", package)
        after = self.call("GET", "leaderboard/"), self.call("GET", "seals/")["head"]
        assert after == shown, "exporting found work that the worker had left undone"
        self.site.run("verify", package, "--head", shown[1]["hash"])

    def check_mail(self, may_lose=0):
        eventually(lambda: len(self.smtp.received) >= self.panel - may_lose)
        eventually(lambda: not self.rows("SELECT 1 FROM mail_mail WHERE state = 'waiting'"))
        copies = Counter(mail["To"] for mail in self.smtp.received)
        assert set(copies.values()) == {1}, f"mailed twice: {copies.most_common(3)}"
