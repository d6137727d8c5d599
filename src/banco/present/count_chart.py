"""A small chart of the edge at each count, for a terminal."""

import math
from collections.abc import Mapping

from banco.present.document import Drawing

HEIGHT = 10
WINS, LOSES = "█", "░"


def count_chart(evs: Mapping[int, float], measure: str) -> Drawing:
    """Columns that rise and fall from a line at 0. Every other one is labelled with its count."""
    step = (max(0, *evs.values()) - min(0, *evs.values())) / HEIGHT or 1
    heights = [round(ev / step) for ev in evs.values()]
    top, bottom = max(0, *heights), min(0, *heights)
    places = max(1 - math.floor(math.log10(100 * step * HEIGHT / 2)), 0)
    labels = {top: f"{top * step:+.{places}%}", bottom: f"{bottom * step:+.{places}%}", 0: "0"}
    margin, width = max(map(len, labels.values())), max(3, (max(len(f"{count:+}") for count in evs) + 2) // 2)
    lines = []
    for level in range(top, bottom - 1, -1):
        columns = "".join(_cell(level, height, width) for height in heights)
        lines.append(
            f"{labels.get(level, ''):>{margin}} {'┼' if not level else '┤' if level in labels else '│'}{columns}"
        )
    counts = "".join(f"{count_text(count):>{2 * width}}" for count in list(evs)[::2])
    lines.append(f"{'':{margin + 2 - width}}{counts}  {measure}")
    return Drawing([line.rstrip() for line in lines], key="terminal")


def _cell(level: int, height: int, width: int) -> str:
    if not level:
        return "─" * width
    shade = WINS if 0 < level <= height else LOSES if height <= level < 0 else " "
    return " " + shade * (width - 1)


def count_text(count: int) -> str:
    return f"{count:+}" if count else "0"
