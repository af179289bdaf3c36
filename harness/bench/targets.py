"""Turning a suite's rows into its targets."""

from collections.abc import Collection, Iterable, Sequence

from harness.results import BenchRow, BenchTarget


def speedup(
    rows: Sequence[BenchRow], problem: str, solver: str, peers: Collection[str]
) -> float | None:
    """The time of the fastest of `peers` over that of `solver`.

    A wrong peer does not count, and one that timed out counts at its limit, which understates the
    ratio. It is 0 if `solver` gave no right answer, and None if there is nothing to compare.
    """
    by_solver = {row.solver: row for row in rows if row.problem == problem}
    own = by_solver.get(solver)
    if own is None or own.status == "skipped":
        return None
    if own.status != "ok" or not own.seconds:
        return 0.0
    rivals = (by_solver[peer] for peer in peers if peer in by_solver)
    times = [row.seconds for row in rivals if row.seconds and row.status in ("ok", "timeout")]
    return min(times) / own.seconds if times else None


def target(
    description: str,
    values: Iterable[float | None],
    *,
    at_least: float | None = None,
    at_most: float | None = None,
    style: str = "{:,.1f}×",
) -> BenchTarget:
    """A bound that every measured value must meet. None stands for one that was not measured."""
    if (at_least is None) == (at_most is None):
        raise TypeError("a target takes either at_least or at_most")
    measured = [value for value in values if value is not None]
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
    )
