"""The look that every chart shares, and turning one into a file."""

import io
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

from django.utils.text import Truncator

if TYPE_CHECKING:
    from matplotlib.axes import Axes as _Axes
    from matplotlib.figure import Figure

# Names for annotations, so that a module which draws need not load Matplotlib until it does.
Canvas: TypeAlias = "Figure"
Axes: TypeAlias = "_Axes"
Draw: TypeAlias = Callable[[Canvas, "Look"], None]

FORMATS = {"svg": "image/svg+xml", "pdf": "application/pdf"}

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
    def width(self) -> float:
        """In inches: a phone, or the text of a journal's page."""
        return 3.7 if self.narrow else 7.5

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


def shortened(name: str, length: int = 28) -> str:
    """A name that leaves room for the chart. Its table has the whole of it."""
    return Truncator(name).chars(length)


def to_file(draw: Draw, look: Look, *, simulated: bool, kind: str = "svg") -> bytes:
    """A chart that needs no installed font: SVG has its letters' outlines, PDF embeds TrueType."""
    import matplotlib
    from matplotlib.figure import Figure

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
        "pdf.fonttype": 42,  # Many journals refuse the default, Type 3.
        "svg.hashsalt": "crowdsurvey",
    }
    file = io.BytesIO()
    with _drawing, matplotlib.rc_context(settings):
        figure = Figure(layout="constrained")
        draw(figure, look)
        if simulated:
            figure.supxlabel("Simulated data", x=0.99, ha="right", fontsize=8, color=look.muted)
        # Without a date, the same chart is always the same bytes.
        metadata = {"Creator": None, "Date" if kind == "svg" else "CreationDate": None}
        figure.savefig(file, format=kind, transparent=True, metadata=metadata)
    return file.getvalue()
