"""Hostile sizes, sent to real processes that have a cap on memory."""

import http.client
import re
import zipfile

import httpx
import pytest

from crowdsurvey.operations.backups.file import MANIFEST
from tests.installation import Installation, eventually
from tests.production import bombs
from tests.production.browsing import create_owner, submit
from tests.production.capped import cap_memory, run_capped
from tests.servers import FileServer

GAME = "week,kickoff,home,away\n1,2041-11-03T18:00Z,NE,KC\n"
TOO_PACKED, TOO_GREEDY = "times its size", "needs far more memory"
CAUSES = {
    **dict.fromkeys([f"blank.csv.{kind}" for kind in bombs.PACKERS], TOO_PACKED),
    "one-line.csv.gz": TOO_PACKED,
    "one-line.jsonl.zst": TOO_PACKED,
    "blank.jsonl.zst": TOO_PACKED,
    "twice.csv.gz.gz": "A line is longer",
    "greedy.csv.xz": "too much memory",
    "one-row.csv.gz": "rows are too long",
    "long-rows.csv.gz": "rows are too long",
    "far-cell.xlsx": "spans more than",
    "wide-grid.xlsx": TOO_GREEDY,
    "repeated-text.xlsx": TOO_GREEDY,
    "unnamed-cells.xlsx": "Cell limit",
    "bomb.xlsx": "more than 1,000 MB",
    "understated.xlsx": "Bad CRC",
    "bzip2.xlsx": "another method",
    "encrypted.xlsx": "password",
}
FOR_EVERY_READER = ["blank.csv.gz", "blank.csv.zst", "bomb.xlsx", "bzip2.xlsx"]
DEEP = ["deep-lists.json", "deep-objects.json"]


@pytest.fixture
def site(tmp_path):
    (tmp_path / "games.csv").write_text(GAME)
    variables = {"CROWDSURVEY_ALLOW_PRIVATE_FEEDS": "1", "WEB_CONCURRENCY": "1"}
    with Installation(tmp_path / "home", **variables) as installation:
        yield installation


def _commands(folder):
    """Each command line, and what it must be refused for."""
    for name, content in bombs.files().items():
        (folder / name).write_bytes(content)
    with (folder / "huge.csv").open("wb") as sparse:
        sparse.truncate(2 * 10**9)
    for name, cause in CAUSES.items():
        yield ["import_answers", "nfl", name], cause
    readers = [[f"import_{kind}"] for kind in ("fixtures", "experts", "ratings", "posts")]
    for command, *options in [*readers, ["extract"], ["import_probabilities", "--name", "x"]]:
        for name in FOR_EVERY_READER:
            yield [command, "nfl", name, *options], CAUSES[name]
        yield [command, "nfl", "huge.csv", *options], "more than 1,000 MB"
    for name in ("one-line.jsonl.zst", "blank.jsonl.zst"):
        yield ["import_posts", "nfl", name], TOO_PACKED
    for name in DEEP:
        yield ["import_fixtures", "nfl", name], "nested"
        yield ["import_posts", "nfl", name], "nested"
    yield ["import_fixtures", "nfl", "deep-list.json"], 'a list "matches"'
    (folder / "deep.json").write_text("[" * 50_000)
    yield ["import_answers", "nfl", "games.csv", "--mapping", "deep.json"], "not valid JSON"
    yield from _zip_commands(folder)


def _zip_commands(folder):
    causes = {"bomb": "100 times", "understated": "CRC", "bzip2": "method", "encrypted": "password"}
    deep = "[" * 500_000
    packages = bombs.zip_bombs({}, "datapackage.json")
    for name, content in (packages | {"deep": bombs.zipped({"datapackage.json": deep})}).items():
        (folder / f"{name}.zip").write_bytes(content)
        for command in (["verify"], ["import_season", "new"]):
            yield [*command, f"{name}.zip"], causes.get(name, "RecursionError")
        yield ["restore", f"{name}.zip", "--overwrite"], "not a whole backup"
    archive = zipfile.ZipFile(folder / "backup.zip")
    parts = {name: archive.read(name) for name in archive.namelist()}
    table = next(name for name in parts if "seasons_team" in name)
    for name, part, content, cause in [
        ("table", table, bombs.packed("zst", b"", b"\0"), "50 times its size"),
        ("manifest", MANIFEST, deep, "manifest cannot be read"),
    ]:
        (folder / name).write_bytes(bombs.zipped(parts | {part: content}, zipfile.ZIP_STORED))
        yield ["restore", name, "--overwrite"], cause


def test_every_command_refuses_bombs_within_its_memory_and_time(site, tmp_path):
    run_capped(site, [["import_fixtures", "nfl", "games.csv"], ["backup", "backup.zip"]])
    commands, causes = zip(*_commands(tmp_path), strict=True)
    wrong = [
        (command, outcome)
        for command, cause, outcome in zip(
            commands, causes, run_capped(site, commands), strict=True
        )
        if outcome["status"] != 1 or cause not in outcome["said"]
    ]
    assert wrong == []


def _announce(site, browser, path, kind, length):
    """The status for a body that is never sent, so that a server which waited for it would fail."""
    connection = http.client.HTTPConnection(site.url.removeprefix("http://"), timeout=30)
    cookies = "; ".join(f"{each.name}={each.value}" for each in browser.cookies.jar)
    headers = {"Content-Type": kind, "Content-Length": length, "Cookie": cookies}
    connection.request("POST", path, headers=headers)
    with connection.getresponse() as response:
        return response.status


def test_the_server_refuses_oversized_bodies_and_bombs_and_goes_on(site):
    site.run("import_fixtures", "nfl", "games.csv")
    printed = site.serve(preexec_fn=cap_memory)
    admin, visitor = (
        httpx.Client(base_url=site.url, follow_redirects=True, timeout=60) for _ in "12"
    )

    create_owner(admin, printed)
    visitor.get("/s/nfl/")
    upload, form = "multipart/form-data; boundary=x", "application/x-www-form-urlencoded"
    imports, enrol = "/seasons/nfl/imports/", "/api/v1/studies/nfl/participants/"
    for browser, path, kind, length in [
        (visitor, "/s/nfl/", form, 3 * 10**6),
        (visitor, "/s/nfl/", upload, 3 * 10**6),
        (visitor, "/s/nfl/unsubscribe/x/", upload, 3 * 10**6),
        (visitor, imports, upload, 3 * 10**6),
        (visitor, enrol, "application/json", 10**5),
        (admin, imports, form, 3 * 10**6),
        (admin, imports, upload, 1100 * 10**6),
    ]:
        assert _announce(site, browser, path, kind, length) == 413, path
    deep = visitor.post(enrol, content="[" * 60_000, headers={"Content-Type": "application/json"})
    assert "nested" in deep.json()["detail"]

    files, pages = bombs.files(), []
    with FileServer() as feeds:
        for name in [*FOR_EVERY_READER, "repeated-text.xlsx", DEEP[1]]:
            file = name, files[name]
            feeds.files[f"/{name}"] = lambda reply, content=files[name]: _send(reply, [content])
            pages += [
                (name, submit(admin, imports, {"file": file}, kind="fixtures")),
                (name, submit(admin, "/seasons/nfl/settings/feed/", url=f"{feeds.url}/{name}")),
            ]
            if name not in DEEP:
                pages.append((name, submit(admin, imports, {"mapped-file": file}, mapped="")))
        feeds.files["/endless"] = lambda reply: _send(reply, [bombs.NOISE] * 10_000)
        assert (
            "at most 20 MB"
            in submit(admin, "/seasons/nfl/settings/feed/", url=f"{feeds.url}/endless").text
        )
    for name, page in pages:
        assert CAUSES.get(name, "nested") in _settled(admin, page), page.url
    large = submit(
        admin, imports, {"file": ("large.csv", GAME + "\n" * 3 * 10**6)}, kind="fixtures"
    )
    assert re.search(r"/imports/\d+/$", large.url.path)
    assert "I agree" in visitor.get("/s/nfl/").text


def _send(reply, blocks):
    reply.send_response(200)
    reply.end_headers()
    reply.wfile.writelines(blocks)


def _settled(browser, page):
    """A larger file is left to the worker."""
    if "This page refreshes itself" not in page.text:
        return page.text
    return eventually(lambda: "refreshes" not in (text := browser.get(page.url).text) and text)
