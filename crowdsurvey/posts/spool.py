"""What a file yields, held on disk until all of it has been read, with each post once."""

import sqlite3
from collections.abc import Iterator
from typing import Any

from crowdsurvey.posts.findings import Findings, Found

POSTS_AT_ONCE = 2000
MENTIONS_AT_ONCE = 10_000

_COLUMNS = ", ".join(Found._fields[1:])
_NEWER = ", ".join(f"excluded.{name}" for name in Found._fields[1:])
_ADD_POST = f"""
    INSERT INTO posts VALUES ({", ".join("?" * len(Found._fields))})
    ON CONFLICT DO UPDATE SET ({_COLUMNS}) = ({_NEWER}) WHERE excluded.edited AND excluded.at > at
"""


class Spool:
    def __init__(self) -> None:
        # With no name it is a temporary file, which even a killed process does not leave behind.
        self._database = sqlite3.connect("")
        self._database.executescript(f"""
            PRAGMA cache_size = -32000;
            CREATE TABLE posts (key INTEGER PRIMARY KEY, {_COLUMNS});
            CREATE TABLE mentions (fixture, side, key, at);
        """)
        self.repeats = 0
        """Posts whose id had come before."""

    def close(self) -> None:
        self._database.close()

    def add(self, findings: Findings) -> None:
        with self._database:
            added = self._database.executemany(_ADD_POST, findings.posts).rowcount
            self._database.executemany("INSERT INTO mentions VALUES (?,?,?,?)", findings.mentions)
        self.repeats += len(findings.posts) - added

    def size(self) -> int:
        query = "SELECT (SELECT count(*) FROM posts) + (SELECT count(*) FROM mentions)"
        return int(self._database.execute(query).fetchone()[0])

    def posts(self) -> Iterator[list[Found]]:
        cursor = self._database.execute("SELECT * FROM posts")
        while rows := cursor.fetchmany(POSTS_AT_ONCE):
            yield [Found(*row) for row in rows]

    def mentions(self) -> Iterator[list[Any]]:
        """In the order of their index, so that each step writes few of its pages."""
        cursor = self._database.execute(
            "SELECT fixture, side, key, min(at) FROM mentions GROUP BY 1, 2, 3 ORDER BY 1, 2, 3"
        )
        while rows := cursor.fetchmany(MENTIONS_AT_ONCE):
            yield rows
