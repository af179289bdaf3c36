"""A picture of a statement in one or two variables: both sides, their difference, and its telling point."""

import textwrap
from typing import Any

import numpy as np
from matplotlib.colors import CenteredNorm
from matplotlib.figure import Figure

from harness.figures import BLUE, GREEN, INK, ORANGE
from harness.formulas.printing import printed
from harness.results import CheckResult
from harness.statements.landscape import Landscape
from harness.statements.numerals import read_number
from harness.statements.statement import Statement
from harness.statements.witnesses import as_float

_POINTS = {1: 801, 2: 161}  # on each axis
_REACH = 4  # beyond the marked point, where a range has no end
_FARTHEST = 1e150


def plot_statement(statement: Statement, record: CheckResult) -> Figure:
    """Of a chain it shows the comparison that fails, or else the tightest."""
    found = [record.counterexample.comparison] if record.counterexample else record.tightest
    shown = min(found, key=lambda comparison: comparison.slack or 0, default=None)
    labels = [printed(comparison) for comparison in statement.comparisons]
    position = labels.index(shown.label) if shown and shown.label else 0
    land = Landscape(statement.goals[position], np.random.default_rng(0))
    mark = [as_float(read_number(shown.case[name])) if shown else 0.0 for name in land.names]
    figure = Figure(figsize=(8, 6) if len(mark) == 1 else (13, 4.4), layout="constrained")
    figure.suptitle(textwrap.fill(str(statement)[:240], 80), parse_math=False)
    term = statement.comparisons[position]
    sides = term.args if term.op == "chain" else (term, term)
    with np.errstate(all="ignore"):
        axes = [_axis(land, i, x) for i, x in enumerate(mark)]
        points = np.array(np.meshgrid(*axes)).reshape(len(mark), -1).T
        # Equations leave only a curve, on which the marked point lies.
        inside = land.meets(points, [c for c in land.constraints if c.sign != "="])
        curves = [*(side.expression for side in sides), land.goal.conclusion.expression]
        values = [np.where(inside, land.batch(points)(f), np.nan) for f in curves]
        titles = [*(textwrap.shorten(printed(side), 60) for side in sides), "difference"]
        word = "counterexample" if record.counterexample else "tightest" if shown else ""
        if len(mark) == 1:
            _lines(figure, land, axes[0], values, titles, mark[0], word)
        elif mark:
            _maps(figure, land, axes, points, values, titles, mark, word)
    return figure


def _axis(land: Landscape, i: int, mark: float) -> np.ndarray:
    mark = float(np.clip(mark, -_FARTHEST, _FARTHEST))
    low, high, reach = land.low[i], land.high[i], max(_REACH, abs(mark))
    if not (np.isfinite([low, high]).all() and high - low < 100 * reach):
        low, high = max(low, mark - reach), min(high, mark + reach)
    axis = np.linspace(low, high, _POINTS[len(land.names)])
    return np.unique(axis.round()) if land.is_whole[i] else axis


def _lines(
    figure: Figure,
    land: Landscape,
    x: np.ndarray,
    values: list[Any],
    titles: list[str],
    mark: float,
    word: str,
) -> None:
    top, bottom = figure.subplots(2, sharex=True, height_ratios=[3, 2])
    style = {"marker": "o", "markersize": 3} if land.is_whole[0] else {}
    for axes, y, title, colour in zip(
        (top, top, bottom), values, titles, (BLUE, ORANGE, GREEN), strict=True
    ):
        axes.plot(x, y, color=colour, label=title, **style)
    bottom.axhline(0, color=INK, linewidth=0.6)
    bottom.set_xlabel(land.names[0], parse_math=False)
    for axes in (top, bottom):
        if word and abs(mark) < _FARTHEST:
            label = f"{word}: {land.names[0]} = {mark:g}" if axes is bottom else None
            axes.axvline(mark, color=INK, linestyle=":", label=label)
        axes.legend(frameon=False)
        axes.grid(alpha=0.25)
        axes.spines[["top", "right"]].set_visible(False)


def _maps(
    figure: Figure,
    land: Landscape,
    grid: list[np.ndarray],
    points: np.ndarray,
    values: list[Any],
    titles: list[str],
    mark: list[float],
    word: str,
) -> None:
    shape = len(grid[1]), len(grid[0])
    for axes, z, title in zip(figure.subplots(1, 3, sharey=True), values, titles, strict=True):
        finite = z[np.isfinite(z)] if np.isfinite(z).any() else np.zeros(1)
        low, high = np.percentile(finite, [2, 98])  # a pole must not wash out the rest
        colours = {"vmin": low, "vmax": high}
        if title == "difference":
            colours = {"cmap": "RdBu", "norm": CenteredNorm(0, max(-low, high) or 1)}
        figure.colorbar(axes.pcolormesh(*grid, z.reshape(shape), rasterized=True, **colours))
        for equation in (c.expression for c in land.constraints if c.sign == "="):
            if min(shape) > 1:
                axes.contour(*grid, land.batch(points)(equation).reshape(shape), [0], colors=INK)
        if word and max(map(abs, mark)) < _FARTHEST:
            axes.plot(*mark, "o", color=ORANGE, markeredgecolor="white", label=word, clip_on=False)
            axes.legend(loc="upper right")
        axes.set_title(title, parse_math=False)
        axes.set_xlabel(land.names[0], parse_math=False)
    figure.axes[0].set_ylabel(land.names[1], parse_math=False)
