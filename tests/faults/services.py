"""A PostgreSQL and a Redis that exist only to be killed, and finding the processes to kill."""

import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import psycopg
import redis

from tests.installation import eventually, free_port

POSTGRES = max(Path("/usr/lib/postgresql").glob("*/bin"), default=None)
ABSENT = "" if POSTGRES and shutil.which("redis-server") else "Debian's postgresql and redis-server"


def _read(pid, name):
    try:
        return Path(f"/proc/{pid}/{name}").read_text(errors="replace")
    except (FileNotFoundError, ProcessLookupError):
        return ""


def _state_and_parent(pid):
    return _read(pid, "stat").rpartition(")")[2].split()[:2] or ["X", "0"]


def is_alive(pid):
    return _state_and_parent(pid)[0] not in "XZ"


def children(pid, named=""):
    """Those with `named` in their command line."""
    everyone = (int(path.name) for path in Path("/proc").glob("[0-9]*"))
    own = (each for each in everyone if _state_and_parent(each)[1] == str(pid))
    return [each for each in own if is_alive(each) and named in _read(each, "cmdline")]


def family(pid):
    return [pid, *(each for child in children(pid) for each in family(child))]


def kill(*pids):
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)


class _Service:
    options = {}

    def __enter__(self):
        # Not under the test's own folder, which PostgreSQL's user may not enter.
        self.folder, self.port = tempfile.mkdtemp(prefix="crowdsurvey-faults-"), free_port()
        self.prepare()
        self.start()
        return self

    def __exit__(self, *_):
        self.process.send_signal(signal.SIGINT)
        self.process.wait()
        shutil.rmtree(self.folder)

    def prepare(self):
        pass

    def _run(self, *command):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        return subprocess.Popen(map(str, command), cwd=self.folder, **quiet, **self.options)

    def start(self):
        self.process = self._run(*self.command())
        eventually(self._is_ready, every=0.05)

    def _is_ready(self):
        # As a service manager would: PostgreSQL will not start until its last process has gone.
        if self.process.poll() is not None:
            self.process = self._run(*self.command())
        with suppress(psycopg.OperationalError, redis.RedisError):
            self.connect()
            return True

    def kill(self):
        kill(*family(self.process.pid))
        self.process.wait()


class Postgres(_Service):
    options = {"user": "postgres"} if os.geteuid() == 0 else {}

    def prepare(self):
        self.url = f"postgres://postgres@127.0.0.1:{self.port}/postgres"
        if self.options:
            shutil.chown(self.folder, "postgres")
        plain = ["--auth=trust", "--username=postgres", "--encoding=UTF8", "--no-sync"]
        assert self._run(POSTGRES / "initdb", *plain, self.folder).wait() == 0

    def command(self):
        return POSTGRES / "postgres", "-D.", "-h127.0.0.1", f"-p{self.port}", "-k", ""

    def connect(self):
        psycopg.connect(self.url).close()


class Redis(_Service):
    def prepare(self):
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def command(self):
        return "redis-server", "--bind", "127.0.0.1", "--port", self.port, "--save", ""

    def connect(self):
        with redis.Redis.from_url(self.url) as client:
            client.ping()
