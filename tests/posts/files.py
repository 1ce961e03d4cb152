"""A small season, and files of posts about it."""

import io
import json

from django.core.management import call_command

FIXTURES = """week,kickoff,home,away
1,2017-09-09T14:00:00Z,Arsenal,Chelsea
1,2017-09-09T14:00:00Z,Everton,Burnley
2,2017-09-16T14:00:00Z,Burnley,Arsenal
2,2017-09-16T14:00:00Z,Chelsea,Everton
9,2017-12-02T15:00:00Z,Chelsea,Arsenal
"""
HEADER = "id,created_at,text,author,followers\n"
BEFORE, DURING = "2017-09-08T10:00:00Z", "2017-09-09T14:30:00Z"
SAID = "Arsenal will win"


def run(command, folder, content, *options):
    """What the command prints on standard output and standard error."""
    path, out, err = folder / "file", io.StringIO(), io.StringIO()
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    call_command(command, "s", path, *options, stdout=out, stderr=err)
    return out.getvalue(), err.getvalue()


def extracted(folder, content, *options):
    out, _ = run("extract", folder, content, *options)
    return [json.loads(line) for line in out.splitlines()]


def lines(*values):
    return "".join(json.dumps(value) + "\n" for value in values)


def post(number=1, at=BEFORE, text=SAID, **more):
    return {"id": number, "created_at": at, "text": text, **more}


def toot(text=SAID, **more):
    account = {"acct": "ann@example.org", "followers_count": 5, "following_count": 7}
    return {"id": "1", "created_at": BEFORE, "content": f"<p>{text}</p>", "account": account} | more
