"""Time against size, and accuracy against time. The same rows always give the same SVG."""

import io
import math
import textwrap
import warnings
from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle
from typing import Any

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from harness.report.bench.numbers import duration, number
from harness.report.escaping import printable
from harness.report.page import Plot
from harness.results import BenchRow, BenchRun, grouped

STYLE = {
    "svg.hashsalt": "lemma-harness",
    "svg.fonttype": "none",
    "text.parse_math": False,
    "font.size": 8.5,
    "axes.titlesize": 9.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.color": "#e6e9ed",
    "axes.axisbelow": True,
}
# Okabe and Ito's palette. Each solver has a marker of its own too.
OUR_COLOURS = ("#0072b2", "#000000", "#56b4e9")
PEER_COLOURS = ("#d55e00", "#009e73", "#cc79a7", "#e69f00", "#7a7a7a", "#8c564b", "#6a51a3")
MARKERS = "osDvP<h>p*d"
SMALLEST_SHOWN = 1e-16  # stands for an error of zero on a logarithmic axis

Styles = Mapping[str, Mapping[str, Any]]


def bench_plots(run: BenchRun) -> list[Plot]:
    timed = (row for row in run.rows if row.seconds and row.seconds > 0)
    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the browser draws the text
        suites = grouped(timed, lambda row: row.suite)
        return [plot for suite, rows in suites.items() for plot in _suite_plots(suite, rows)]


def _suite_plots(suite: str, rows: Sequence[BenchRow]) -> Iterator[Plot]:
    styles = _styles(rows)
    sized = (row for row in rows if row.size > 0)
    for family, members in grouped(sized, lambda row: row.family).items():
        sizes = {row.size for row in members}
        if len(sizes) > 1 and (family or len(sizes) == len({row.problem for row in members})):
            title = f"Time against size: {family or suite}"
            yield Plot(
                suite, title, _svg(_time_against_size(members, styles), title, members, styles)
            )
    scored = (row for row in rows if row.accuracy is not None)
    for name, members in grouped(scored, lambda row: row.accuracy_name).items():
        title = f"Accuracy against time: {name}"
        yield Plot(
            suite, title, _svg(_accuracy_against_time(members, styles), title, members, styles)
        )


def _styles(rows: Sequence[BenchRow]) -> Styles:
    colours, markers = {True: cycle(OUR_COLOURS), False: cycle(PEER_COLOURS)}, cycle(MARKERS)
    return {
        solver: {
            "color": next(colours[ours]),
            "marker": next(markers),
            "markersize": 5,
            "linewidth": 2.2 if ours else 1.1,
            "zorder": 3 if ours else 2,
        }
        for solver, ours in {row.solver: row.ours for row in rows}.items()
    }


def _time_against_size(rows: Sequence[BenchRow], styles: Styles) -> Axes:
    axes = Figure(figsize=(4.4, 2.7)).subplots()
    axes.set(xscale="log", yscale="log", xlabel=printable(rows[0].size_name), ylabel="time")
    for solver, own in grouped(rows, lambda row: row.solver).items():
        points = sorted((row.size, row.seconds or 0) for row in own)
        axes.plot(*zip(*points, strict=True), **{**styles[solver], "marker": ""})
        _mark(axes, [(row.size, row.seconds or 0, row.status) for row in own], styles[solver])
    sizes = sorted({row.size for row in rows})
    ticks = sizes[:: math.ceil(len(sizes) / 6)]
    axes.set_xticks(ticks, [number(size) for size in ticks])
    _label_times(axes.yaxis, rows)
    return axes


def _accuracy_against_time(rows: Sequence[BenchRow], styles: Styles) -> Axes:
    axes = Figure(figsize=(4.4, 2.7)).subplots()
    values = [row.accuracy or 0.0 for row in rows]
    positive = [value for value in values if value > 0]
    better = "higher" if rows[0].higher_is_better else "lower"
    axes.set(xscale="log", xlabel="time", ylabel=f"{better} is better")
    is_wide = bool(positive) and min(positive) < 1e-3 * min(max(positive), 1)
    if better == "lower" and is_wide and min(values) > -1e-9:
        floor = max(min(positive), SMALLEST_SHOWN)
        if min(values) < floor:
            axes.set_ylabel(f"lower is better; cut off at {floor:.0e}")
        values = [max(value, floor) for value in values]
        axes.set_yscale("log")
        axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    for solver, own in grouped(zip(rows, values, strict=True), lambda pair: pair[0].solver).items():
        _mark(axes, [(row.seconds or 0, value, row.status) for row, value in own], styles[solver])
    _label_times(axes.xaxis, rows)
    return axes


def _outcome_style(status: str) -> dict[str, Any]:
    return {
        "ok": {},
        "wrong": {"marker": "x", "markersize": 7, "markeredgewidth": 1.6},
        "timeout": {"marker": "^", "markersize": 7, "markerfacecolor": "white"},
    }.get(status, {})


def _mark(axes: Axes, points: Sequence[tuple[float, float, str]], style: Mapping[str, Any]) -> None:
    for status, alike in grouped(points, lambda point: point[2]).items():
        xs, ys, _ = zip(*alike, strict=True)
        axes.plot(xs, ys, linestyle="", **{**style, **_outcome_style(status)})


def _label_times(axis: Any, rows: Sequence[BenchRow]) -> None:
    times = [row.seconds for row in rows if row.seconds]
    span = max(times) / min(times)
    axis.set_major_locator(LogLocator(subs=(1,) if span > 50 else (1, 2, 5), numticks=9))
    axis.set_major_formatter(FuncFormatter(lambda seconds, _: duration(seconds)))


def _svg(axes: Axes, title: str, rows: Sequence[BenchRow], styles: Styles) -> str:
    entries = {row.solver: Line2D([], [], **styles[row.solver]) for row in rows}
    for status, label in (("wrong", "wrong answer"), ("timeout", "timed out: at least this")):
        if any(row.status == status for row in rows):
            entries[label] = Line2D([], [], color="#444", linestyle="", **_outcome_style(status))
    labels = [textwrap.fill(printable(label), 30) for label in entries]
    axes.legend(
        entries.values(),
        labels,
        loc="upper center",
        bbox_to_anchor=(0.46, -0.2),
        ncols=2,
        frameon=False,
    )
    axes.set_title(textwrap.fill(printable(title), 50))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.yaxis.set_minor_locator(NullLocator())
    text = io.StringIO()
    figure: Any = axes.figure
    figure.savefig(
        text, format="svg", bbox_inches="tight", metadata={"Date": None, "Creator": None}
    )
    return text.getvalue()
