"""Keeps users' text from running as a formula when a CSV file is opened in a spreadsheet."""

import re
from typing import Any

# Text that already looks guarded is guarded again, so that removing one quote restores it.
NEEDS_GUARD = r"^'*[=+\-@\t\r]"
GUARDED = r"^'('*[=+\-@\t\r])"


def as_text(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and re.match(NEEDS_GUARD, cell) else cell
