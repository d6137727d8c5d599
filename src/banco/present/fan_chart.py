"""A small chart of quantiles for a terminal."""

from bisect import bisect_left
from collections.abc import Sequence

from banco.present.document import Drawing

WIDTH, HEIGHT = 60, 11
MEDIAN, MIDDLE, OUTER = "█", "▒", "░"


def fan_chart(rounds: Sequence[int], quantiles: Sequence[Sequence[float]]) -> Drawing:
    """`quantiles` has five rising figures for each of `rounds`: the median, with two bands around it."""
    bottom, top = min(each[0] for each in quantiles), max(each[-1] for each in quantiles)
    columns = []
    for column in range(WIDTH):
        shown = quantiles[bisect_left(rounds, round(rounds[-1] * column / (WIDTH - 1)))]
        levels = [round((figure - bottom) / (top - bottom or 1) * (HEIGHT - 1)) for figure in shown]
        columns.append([_shade(level, levels) for level in range(HEIGHT)])
    labels = {0: _label(bottom), HEIGHT // 2: _label((bottom + top) / 2), HEIGHT - 1: _label(top)}
    margin = max(map(len, labels.values()))
    lines = [
        f"{labels.get(level, ''):>{margin}} {'┤' if level in labels else '│'}{''.join(c[level] for c in columns)}"
        for level in reversed(range(HEIGHT))
    ]
    lines.append(f"{'':{margin}} └{'─' * WIDTH}")
    lines.append(f"{'':{margin}}  0{f'round {rounds[-1]:,}':>{WIDTH - 1}}")
    lines.append(f"{'':{margin}}  {MEDIAN} median   {MIDDLE} 25% to 75%   {OUTER} 5% to 95%")
    return Drawing([line.rstrip() for line in lines], key="terminal")


def _shade(level: int, levels: Sequence[int]) -> str:
    lowest, low, median, high, highest = levels
    if level == median:
        return MEDIAN
    return MIDDLE if low <= level <= high else OUTER if lowest <= level <= highest else " "


def _label(figure: float) -> str:
    return f"{figure:,.0f}" if figure >= 100 else f"{figure:.3g}"
