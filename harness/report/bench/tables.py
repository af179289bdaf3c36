"""Benchmark rows and targets as cells of text, the same in the terminal, Markdown and HTML."""

from collections.abc import Iterable

from harness.report.wording import Headline, plural
from harness.results import BenchRow, BenchRun, BenchTarget, grouped

COLUMNS = ("Solver", "Result", "Time", "Speed", "Memory", "Accuracy", "Said optimal", "Notes")
TARGET_COLUMNS = ("Result", "Suite", "Target", "Required", "Measured")
STATUSES = {
    "ok": "✓ ok",
    "wrong": "✗ wrong",
    "timeout": "… timeout",
    "crash": "! crash",
    "skipped": "– skipped",
}
LEGEND = (
    "Time is the median of the rounds ± half their interquartile range. Speed is the time of the "
    "fastest correct peer over the row's own; a wrong answer has none. Memory is the peak beyond "
    "the problem's data. Accuracy is recomputed by the harness from the answer."
)


def by_suite_and_problem(run: BenchRun) -> dict[str, dict[str, list[BenchRow]]]:
    suites = grouped(run.rows, lambda row: row.suite)
    return {suite: grouped(rows, lambda row: row.problem) for suite, rows in suites.items()}


def describe_method(run: BenchRun) -> str:
    machine = f" on {run.environment['cpu']}" if "cpu" in run.environment else ""
    return f"Profile {run.profile}, {plural(run.threads, 'thread')}{machine}, {run.seconds:.0f} s."


def bench_headline(run: BenchRun) -> Headline:
    if run.failures:
        return Headline(
            "not passed", plural(len(run.failures), "failure"), run.failures, "Benchmarks"
        )
    if not run.rows:
        return Headline("incomplete", "No solver was run", subject="Benchmarks")
    problems = {(row.suite, row.problem) for row in run.rows}
    sentence = f"No wrong answer of ours on {plural(len(problems), 'problem')}"
    if judged := [target.met for target in run.targets if target.met is not None]:
        sentence += f"; {sum(judged)} of {plural(len(judged), 'measured target')} met"
    return Headline("passed", sentence, subject="Benchmarks")


def row_cells(row: BenchRow) -> list[str]:
    notes = [f"{name} {number(value)}" for name, value in row.measures.items()]
    return [
        f"{row.solver} (ours)" if row.ours else row.solver,
        STATUSES[row.status],
        _time(row),
        "" if row.speedup is None else f"{number(row.speedup)}×",
        "" if row.peak_bytes is None else f"{row.peak_bytes / 1e6:,.1f} MB",
        "" if row.accuracy is None else number(row.accuracy, digits=4),
        _optimality(row),
        "; ".join(filter(None, [row.message, *notes])),
    ]


def target_cells(target: BenchTarget) -> list[str]:
    result = {True: "✓ met", False: "✗ missed", None: "– not measured"}[target.met]
    return [result, target.suite, target.description, target.required, target.measured]


def accuracy_caption(rows: Iterable[BenchRow]) -> str:
    """What the accuracy column of these rows means."""
    meanings = (
        f"{row.accuracy_name} ({'higher' if row.higher_is_better else 'lower'} is better)"
        for row in rows
        if row.accuracy is not None
    )
    return ", ".join(dict.fromkeys(meanings))


def number(value: float, digits: int = 3) -> str:
    if 10 ** (digits - 1) <= abs(value) < 1e9:
        return f"{value:,.0f}"
    if 0 < abs(value) < 1e-4:
        return f"{value:.1e}"
    text = f"{value:.{digits}g}"
    return f"{value:.{digits + 3}g}" if text == "1" and value < 1 else text  # nearly all is not all


def duration(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{number(seconds * scale)} {unit}"


def _time(row: BenchRow) -> str:
    if not row.seconds:
        return ""
    if row.status == "timeout":
        return f"> {duration(row.seconds)}"
    if row.spread is None:
        return f"{duration(row.seconds)}, once"
    return f"{duration(row.seconds)} ± {row.spread / 2 / row.seconds:.0%}"


def _optimality(row: BenchRow) -> str:
    if row.claimed_optimal is None:
        return ""
    if not row.claimed_optimal:
        return "no"
    return "yes" if row.status == "ok" else "yes, falsely"
