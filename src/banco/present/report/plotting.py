"""Matplotlib, made to draw the same bytes for everyone, in silence, with a user's text kept as text."""

import io
import os
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

from banco.present.terminal import harmless, width
from banco.quiet import without_logs, without_warnings

if TYPE_CHECKING:
    from matplotlib.axes import Axes

INK, SOFT, RULE = "#1b2430", "#5b6673", "#e3e7eb"
GREEN, PALE, AMBER, RED = "#14634f", "#d3e7e0", "#b9822a", "#ad3b32"
INCHES = 3.7
LONGEST_LABEL = 20

_DRAWING = threading.RLock()  # Matplotlib has one set of settings for the whole process

_STYLE: dict[str, Any] = {
    "svg.fonttype": "none",  # the browser sets the text, and has fonts for every script
    "text.parse_math": False,
    "font.size": 8.5,
    "text.color": INK,
    "axes.edgecolor": SOFT,
    "axes.labelcolor": SOFT,
    "axes.linewidth": 0.6,
    "axes.axisbelow": True,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.spines.left": False,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "grid.color": RULE,
    "grid.linewidth": 0.6,
    "xtick.color": SOFT,
    "xtick.major.width": 0.6,
    "ytick.color": SOFT,
    "ytick.left": False,
    "lines.markersize": 4,
    "patch.linewidth": 0,
    "legend.frameon": False,
    "legend.borderaxespad": 0.2,
    "legend.borderpad": 0,
    "legend.columnspacing": 0.8,
    "legend.handlelength": 1.4,
    "legend.handletextpad": 0.5,
}


@contextmanager
def house_style() -> Iterator[None]:
    """All drawing happens inside this, one thread at a time. The caller's settings are back in place afterwards."""
    # Matplotlib complains of a home folder that it cannot write to, and of glyphs that only the browser needs.
    with (
        _DRAWING,
        without_logs("matplotlib", "matplotlib.font_manager"),
        without_warnings("Glyph .* missing|Matplotlib currently does not support"),
    ):
        _import_matplotlib()
        from matplotlib import style

        with style.context(["default", _STYLE]):
            yield


def _import_matplotlib() -> None:
    """A notebook hands its MPLBACKEND down to programs that lack that backend, and the import would fail on it."""
    if "matplotlib" in sys.modules or not os.environ.get("MPLBACKEND"):
        return
    backend = os.environ.pop("MPLBACKEND")
    try:
        import matplotlib
    finally:
        os.environ["MPLBACKEND"] = backend
    with suppress(ValueError):  # banco needs no backend, but the caller's own charts may
        matplotlib.rcParams["backend"] = backend


def new_axes(height: float = 2.35) -> "Axes":
    from matplotlib.figure import Figure

    return Figure((INCHES, height), layout="constrained").add_subplot()


def svg(axes: "Axes", salt: str) -> str:
    """An element for a page. `salt` keeps its ids apart from those of the page's other charts."""
    from matplotlib import rc_context

    drawn = io.StringIO()
    with rc_context({"svg.hashsalt": salt}):
        figure: Any = axes.figure
        figure.savefig(drawn, format="svg", transparent=True)
    box = re.findall(r'viewBox="[^"]*"', drawn.getvalue())[0]
    # Matplotlib's opening has the time, web addresses and a style that would apply to the whole page.
    body = drawn.getvalue().partition("</defs>")[2]
    return f"<svg {box}>" + re.sub(r'<g id="[^"]*"', "<g", body).rstrip()


def label(name: str) -> str:
    """A user's name, short enough to leave room for the chart."""
    name = harmless(name)
    if width(name) <= LONGEST_LABEL:
        return name
    while width(name) >= LONGEST_LABEL:
        name = name[:-1]
    return name.rstrip() + "…"


def short(number: float, _place: float = 0) -> str:
    """A tick: 250, 10k or 1.5M."""
    for size, letter in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if abs(number) >= size:
            return f"{number / size:.6g}{letter}"
    return f"{number:z.6g}"
