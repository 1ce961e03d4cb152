"""Starting the web server, the worker and beat, and keeping them running."""

import logging
import os
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Collection
from contextlib import suppress

from django.core.management import CommandError

logger = logging.getLogger(__name__)

PARTS = ("web", "worker", "beat")


def command_for(part: str, host: str, port: int) -> list[str]:
    # -P keeps a folder named like one of our packages from being imported in its place.
    python = [sys.executable, "-P", "-m"]
    celery = [*python, "celery", "--app=crowdsurvey.celery", "--quiet"]
    if part == "web":
        workers = os.environ.get("WEB_CONCURRENCY", min(4, os.cpu_count() or 1))
        return [
            *python,
            "granian",
            "--interface=wsgi",
            f"--host={host}",
            f"--port={port}",
            f"--workers={workers}",
            "--blocking-threads=2",
            "--respawn-failed-workers",
            "--workers-kill-timeout=5",
            "--log-level=error",
            "crowdsurvey.wsgi:application",
        ]
    if part == "worker":
        quiet = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
        return [*celery, "worker", "--pool=threads", "--concurrency=6", *quiet]
    return [*celery, "beat"]


def check_address(host: str, port: int) -> None:
    """The server would share a port with another of its kind, so look first."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except (OSError, OverflowError) as error:
        raise CommandError(f"Cannot listen on {host} port {port}: {error}. Try --port.") from error


def _is_listening(host: str, port: int) -> bool:
    try:
        socket.create_connection((host, port), timeout=1).close()
    except OSError:
        return False
    return True


class _Part:
    """A process and all that it starts, none of which can outlive it or us.

    They share a process group with a guard, who kills the group when our end of its pipe closes.
    The kernel closes that even if we are killed. An orphan would hold the port, or run old code.
    """

    def __init__(self, command: list[str]) -> None:
        guard = ["/bin/sh", "-c", "trap '' HUP INT TERM; read _; kill -s KILL 0"]
        self._guard = subprocess.Popen(guard, stdin=subprocess.PIPE, process_group=0)
        self.process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, process_group=self._guard.pid
        )

    def end(self, patience: float = 0) -> None:
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(patience)
        # Until it is reaped the guard holds the group's number, so this can hit no stranger.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._guard.pid, signal.SIGKILL)
        self._guard.communicate()
        self.process.wait()


def supervise(parts: Collection[str], host: str, port: int, on_ready: Callable[[], None]) -> None:
    """Run until told to stop, starting again any part that dies."""
    stop = threading.Event()
    for name in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(name, lambda *_: stop.set())
    running = {part: _Part(command_for(part, host, port)) for part in parts}
    try:
        while "web" in running and not _is_listening(host, port) and not stop.wait(0.1):
            if running["web"].process.poll() is not None:
                raise CommandError("The web server did not start; its own message is above.")
        on_ready()
        while not stop.wait(0.5):
            for part, old in running.items():
                if old.process.poll() is not None:
                    logger.error("The %s process stopped; starting it again.", part)
                    old.end()
                    running[part] = _Part(command_for(part, host, port))
    finally:
        for each in running.values():
            each.process.terminate()
        for each in running.values():
            each.end(patience=10)
