"""The one error that the library raises, and its wording."""

import reprlib

import numpy as np


class InputError(ValueError):
    """Input that cannot be used.

    Where one value is at fault, `column`, `position` (from 0) and `value` identify it.
    """

    def __init__(
        self,
        cause: str,
        column: str | None = None,
        position: int | None = None,
        value: object = None,
    ) -> None:
        self.cause = cause
        self.column = column
        self.position = position
        self.value = value.tolist() if isinstance(value, np.generic | np.ndarray) else value
        if position is not None:
            cause = f"{column}[{position}] is {brief(self.value)}: {cause}"
        elif column is not None:
            cause = f"{column}: {cause}"
        super().__init__(cause)


def brief(value: object) -> str:
    """A repr that stays short however long the value is."""
    shortener = reprlib.Repr()
    shortener.maxstring = shortener.maxother = 80
    return shortener.repr(value)
