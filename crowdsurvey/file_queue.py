"""Kombu's filesystem transport, made safe against a crash or a full disk.

Kombu writes a message under its final name and keeps its routes in a file that it rewrites in
place, so either can be left half written, and a worker stops when it reads one.
"""

import time
import uuid
from contextlib import suppress
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import filesystem, virtual
from kombu.utils.json import dumps, loads


class Channel(filesystem.Channel):
    # Every process declares the one queue for itself, so the routes can stay in memory.
    supports_fanout = False
    get_table = virtual.Channel.get_table

    # The two base classes name the second argument differently; callers pass it by position.
    def _put(self, queue: str, message: Any, **_: Any) -> None:  # type: ignore[override]
        draft = Path(self.data_folder_out, f"{time.time_ns()}_{uuid.uuid4()}.draft")
        try:
            draft.write_text(dumps(message))  # type: ignore[no-untyped-call]
            draft.rename(draft.with_suffix(f".{queue}.msg"))
        finally:
            draft.unlink(missing_ok=True)

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        for path in sorted(Path(self.data_folder_in).glob(f"*.{queue}.msg")):
            # It belongs to the worker that deletes it. After a power cut it may be empty.
            with suppress(FileNotFoundError, ValueError):
                content = path.read_bytes()
                path.unlink()
                return loads(content)  # type: ignore[no-untyped-call]
        raise Empty


class Transport(filesystem.Transport):
    Channel = Channel
