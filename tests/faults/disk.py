"""A full disk: a small tmpfs or, where mounting is not allowed, a limit on the size of files."""

import resource
import shutil
import subprocess
from contextlib import contextmanager, suppress

from crowdsurvey.outages import KEPT_FOR_ANSWERS
from tests.faults.services import family


class SmallDisk:
    def __init__(self, folder):
        self.folder = folder

    def __enter__(self):
        self.folder.mkdir()
        mount = ["mount", "-t", "tmpfs", "-o", "size=128m,mode=700", "tmpfs", self.folder]
        self._mounted = not subprocess.run(mount, capture_output=True).returncode
        return self

    def __exit__(self, *_):
        if self._mounted:
            subprocess.run(["umount", "--lazy", self.folder], check=True)

    def full(self, process):
        return self._leaving(0, process, limit=0)

    def nearly_full(self, process):
        """With room for an import to begin, but not to finish."""
        return self._leaving(KEPT_FOR_ANSWERS + 2**20, process, limit=2**20)

    @contextmanager
    def _leaving(self, room, process, limit):
        ballast = self.folder / "ballast"
        if self._mounted:
            with suppress(OSError), ballast.open("wb", buffering=0) as file:
                while (excess := shutil.disk_usage(self.folder).free - room) > 0:
                    file.write(bytes(min(excess, 2**20)))
        else:
            _limit_files(process, limit)
        yield
        ballast.unlink(missing_ok=True)
        _limit_files(process, resource.RLIM_INFINITY)


def _limit_files(process, size):
    for pid in family(process.pid) if process.poll() is None else []:
        with suppress(ProcessLookupError):
            resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))
