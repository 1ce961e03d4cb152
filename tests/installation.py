"""The product as its users run it: real commands and servers, in processes of their own."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
import uuid
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

import psycopg


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def eventually(check, seconds=60, every=0.2):
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, f"still false after {seconds} s"
        time.sleep(every)
    return result


@contextmanager
def scratch_database(server):
    """The variables of an installation on a new PostgreSQL database; with no server, none."""
    if not server:
        yield {}
        return
    name = f"crowdsurvey_{uuid.uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        try:
            yield {"DATABASE_URL": urlsplit(server)._replace(path=name).geturl()}
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


class Installation:
    def __init__(self, home, program=(sys.executable, "-m", "crowdsurvey"), **variables):
        self.home, self.program, self.servers = home, list(program), []
        self.environment = {
            name: value
            for name, value in os.environ.items()
            if name not in ("DATABASE_URL", "DJANGO_SETTINGS_MODULE")
        } | {"CROWDSURVEY_HOME": str(home), **variables}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for server in self.servers:
            with suppress(ProcessLookupError):
                os.killpg(server.pid, signal.SIGKILL)
            server.communicate()

    def attempt(self, *arguments):
        command = [*self.program, *map(str, arguments)]
        return subprocess.run(
            command, env=self.environment, cwd=self.home.parent, capture_output=True, text=True
        )

    def run(self, *arguments):
        done = self.attempt(*arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def report(self, *arguments):
        return json.loads(self.run(*arguments, "--format", "json"))

    def start(self, *arguments, **options):
        """A running command, which is killed at the end if it has not finished."""
        process = subprocess.Popen(
            [*self.program, *map(str, arguments)],
            env=self.environment,
            cwd=self.home.parent,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
            **options,
        )
        self.servers.append(process)
        return process

    def serve(self, command="serve", *arguments, port=None, **options):
        """Start a server, set `url`, and return what it printed."""
        port = port or free_port()
        server = self.start(command, "--port", port, *arguments, **options)
        self.url, printed = f"http://127.0.0.1:{port}", ""
        for line in server.stdout:
            printed += line
            if "Ctrl+C" in line:
                return printed
        raise AssertionError(f"the server stopped after printing: {printed}")
