"""The shape that every figure has, from which its page, its files and its report section follow."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from django import forms

from crowdsurvey.analysis.selection import Selection
from crowdsurvey.forecasts.charts.canvas import Draw
from crowdsurvey.forecasts.wording import listed


class NothingToShow(Exception):
    """The selection lacks what a figure needs. The message says what would fill it."""


@dataclass(frozen=True)
class Link:
    """A table cell that leads to a page. The report shows only its text."""

    text: str
    url: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Table:
    """Cells are shown as they are given, so format numbers first."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[object]]
    labels: int = 1
    """How many leading columns hold words. The rest are aligned as numbers."""
    note: str = ""
    folded: bool = False
    """A long table starts closed on a page, and goes to the report's appendix."""


@dataclass(frozen=True)
class Content:
    sentences: Sequence[str]
    tables: Sequence[Table]
    draw: Draw | None = None

    @property
    def has_chart(self) -> bool:
        """For templates, which would call `draw` if they looked at it."""
        return self.draw is not None


def _no_fields(selection: Selection) -> Mapping[str, forms.Field]:
    return {}


@dataclass(frozen=True)
class Figure:
    slug: str
    title: str
    summary: str
    """The question it answers, in one line, for the index."""
    caption: str
    """How to read it, whatever the selection."""
    build: Callable[[Selection], Content]
    fields: Callable[[Selection], Mapping[str, forms.Field]] = _no_fields
    in_paper: str = ""
    """Its counterpart in Lee, Danileiko and Vi (2018), such as "Figure 6"."""

    @property
    def full_caption(self) -> str:
        paper = f" Compare {self.in_paper} of Lee, Danileiko and Vi (2018)."
        return self.caption + (paper if self.in_paper else "")

    def content(self, selection: Selection) -> Content:
        if not selection.games:
            raise NothingToShow("No game in these weeks has a result yet.")
        content = self.build(selection)
        if "methods" not in selection.options or not (absent := selection.left_out):
            return content
        note = f"Left out, with no forecast for this crowd and these weeks: {listed(absent)}."
        return replace(content, sentences=[*content.sentences, note])
