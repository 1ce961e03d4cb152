"""Kombu's filesystem transport, with messages that appear whole.

Kombu writes a message under its final name, so a worker can take it while it is still empty, and
stops when it cannot be parsed.
"""

import time
import uuid
from pathlib import Path
from typing import Any

from kombu.transport import filesystem
from kombu.utils.json import dumps


class Channel(filesystem.Channel):
    # The two base classes name the second argument differently; callers pass it by position.
    def _put(self, queue: str, message: Any, **_: Any) -> None:  # type: ignore[override]
        draft = Path(self.data_folder_out, f"{time.time_ns()}_{uuid.uuid4()}.draft")
        draft.write_text(dumps(message))  # type: ignore[no-untyped-call]
        draft.rename(draft.with_suffix(f".{queue}.msg"))


class Transport(filesystem.Transport):
    Channel = Channel
