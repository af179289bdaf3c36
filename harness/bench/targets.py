"""Turning a suite's rows into its targets."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from harness.report.bench.coverage import time_ratio
from harness.results import BenchRow, BenchTarget


class _Speedup(float):
    """A ratio that remembers its race, so that a target knows which rows it counts."""

    problem: str
    rivals: tuple[str, tuple[str, ...]]  # the solver and its peers


def speedup(
    rows: Sequence[BenchRow], problem: str, solver: str, peers: Collection[str]
) -> float | None:
    """The time of the fastest of `peers` over that of `solver`.

    A wrong peer does not count, and one that timed out counts at its limit, which understates the
    ratio. It is 0 if `solver` gave no right answer, and None if there is nothing to compare.
    """
    value = time_ratio([row for row in rows if row.problem == problem], solver, peers)
    if value is None:
        return None
    found = _Speedup(value)
    found.problem, found.rivals = problem, (solver, tuple(peers))
    return found


def target(
    description: str,
    values: Iterable[float | None] | Mapping[str, float | None],
    *,
    at_least: float | None = None,
    at_most: float | None = None,
    style: str = "{:,.1f}×",
) -> BenchTarget:
    """A bound that every measured value must meet. None stands for one that was not measured.

    The record says which problems were counted, if the values are keyed by problem or come from
    `speedup`.
    """
    if (at_least is None) == (at_most is None):
        raise TypeError("a target takes either at_least or at_most")
    figures = list(values.values() if isinstance(values, Mapping) else values)
    measured = [value for value in figures if value is not None]
    races = [value for value in measured if isinstance(value, _Speedup)]
    if isinstance(values, Mapping):
        problems = [problem for problem, value in values.items() if value is not None]
    else:
        problems = list(dict.fromkeys(race.problem for race in races))
    solver, peers = races[0].rivals if races else ("", ())
    if at_least is not None:
        required = "≥ " + style.format(at_least)
        met = all(value >= at_least for value in measured)
    elif at_most is not None:
        required = "≤ " + style.format(at_most)
        met = all(value <= at_most for value in measured)
    extremes = [style.format(pick(measured)) for pick in (min, max)] if measured else []
    return BenchTarget(
        suite="",
        description=description,
        required=required,
        measured=" to ".join(dict.fromkeys(extremes)) or "not measured",
        met=met if measured else None,
        counted=len(problems or measured),
        unmeasured=len(figures) - len(measured),
        problems=problems,
        solver=solver,
        peers=list(peers),
    )
