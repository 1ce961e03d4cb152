"""The look that every chart shares, and turning one into a file."""

import io
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import matplotlib
from matplotlib.figure import Figure

# Okabe and Ito's colours, which stay distinct with colour blindness.
LIGHT = ["#0072b2", "#d55e00", "#009e73", "#b5609a", "#b07c00", "#1a2226"]
DARK = ["#56b4e9", "#f5873c", "#2fc79b", "#e096c2", "#e6c84a", "#e9edec"]
MARKERS = "osD^vP"

# Matplotlib's settings are global, and a web worker has several threads.
_drawing = threading.Lock()


@dataclass(frozen=True)
class Look:
    dark: bool = False
    narrow: bool = False

    @property
    def colours(self) -> list[str]:
        return DARK if self.dark else LIGHT

    @property
    def ink(self) -> str:
        return self.colours[-1]

    @property
    def muted(self) -> str:
        return "#a2aeb1" if self.dark else "#57636a"

    @property
    def line(self) -> str:
        return "#2e383c" if self.dark else "#dfe2de"


def to_svg(draw: Callable[[Figure, Look], None], look: Look, note: str = "") -> bytes:
    """`note` goes under the chart, so that it stays with a saved copy."""
    settings: dict[Any, Any] = {
        "font.size": 10,
        "text.color": look.ink,
        "text.parse_math": False,
        "axes.edgecolor": look.line,
        "axes.labelcolor": look.muted,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "axes.titlelocation": "left",
        "axes.titlesize": 10,
        "grid.color": look.line,
        "xtick.color": look.line,
        "ytick.color": look.line,
        "xtick.labelcolor": look.muted,
        "ytick.labelcolor": look.muted,
        "legend.frameon": False,
        "svg.hashsalt": "crowdsurvey",
    }
    file = io.BytesIO()
    with _drawing, matplotlib.rc_context(settings):
        figure = Figure(layout="constrained")
        draw(figure, look)
        if note:
            figure.supxlabel(note, x=0.99, ha="right", fontsize=8, color=look.muted)
        figure.savefig(
            file, format="svg", transparent=True, metadata={"Date": None, "Creator": None}
        )
    return file.getvalue()
