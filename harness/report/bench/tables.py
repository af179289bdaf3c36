"""Benchmark rows and targets as cells of text, the same in the terminal, Markdown and HTML."""

from collections import Counter
from collections.abc import Sequence

from harness.report.bench import coverage, standing
from harness.report.bench.numbers import duration, number, ratio
from harness.report.wording import Headline, plural
from harness.results import BenchRow, BenchRun, BenchTarget, grouped

COLUMNS = ("Solver", "Result", "Time", "Speed", "Memory", "Accuracy", "Said optimal", "Notes")
TARGET_COLUMNS = ("Result", "Suite", "Target", "Required", "Measured", "Covers")
STATUSES = {
    "ok": "✓ ok",
    "wrong": "✗ wrong",
    "timeout": "… timeout",
    "crash": "! crash",
    "skipped": "– skipped",
}
_RESULTS = ("✓ met", "△ met in part", "✗ missed", "– not measured")
LEGEND = (
    "Time is the median of the rounds ± half their interquartile range. Speed is the time of the "
    "fastest correct peer, named above each table, over the row's own; a wrong answer has none. "
    "▼ marks a problem on which we lose. Memory is the peak beyond the problem's data. Accuracy is "
    "recomputed by the harness from the answer."
)


def by_suite_and_problem(run: BenchRun) -> dict[str, dict[str, list[BenchRow]]]:
    suites = grouped(run.rows, lambda row: row.suite)
    return {suite: grouped(rows, lambda row: row.problem) for suite, rows in suites.items()}


def describe_method(run: BenchRun) -> str:
    machine = f" on {run.environment['cpu']}" if "cpu" in run.environment else ""
    return f"Profile {run.profile}, {plural(run.threads, 'thread')}{machine}, {run.seconds:.0f} s."


def bench_headline(run: BenchRun) -> Headline:
    notes = [*run.failures, *coverage.notes_on_coverage(run)]
    if run.failures:
        return Headline("not passed", plural(len(run.failures), "failure"), notes, "Benchmarks")
    if not run.rows:
        return Headline("incomplete", "No solver was run", subject="Benchmarks")
    heats = grouped(run.rows, lambda row: (row.suite, row.problem)).values()
    sentence = f"No wrong answer of ours on {plural(len(heats), 'problem')}"
    if losses := sum(any(standing.describe_loss(row, heat) for row in heat) for heat in heats):
        sentence += f"; a peer beats a solver of ours on {losses}"
    if run.targets:
        results = Counter(_result(target, run) for target in run.targets)
        counts = (f"{results[result]} {result[2:]}" for result in _RESULTS if results[result])
        sentence += f". Targets: {', '.join(counts)}"
    return Headline("passed", sentence, notes, "Benchmarks")


def suite_opening(run: BenchRun, suite: str) -> list[str]:
    """Paragraphs on where we win and lose, and on what the run left out."""
    paragraphs = standing.describe_standing([row for row in run.rows if row.suite == suite])
    return list(filter(None, [*paragraphs, coverage.describe_omissions(run, suite)]))


def row_cells(row: BenchRow, heat: Sequence[BenchRow]) -> list[str]:
    notes = [f"{name} {number(value)}" for name, value in row.measures.items()]
    return [
        f"{row.solver} (ours)" if row.ours else row.solver,
        standing.describe_loss(row, heat) or STATUSES[row.status],
        _time(row),
        "" if row.speedup is None else ratio(row.speedup),
        "" if row.peak_bytes is None else f"{row.peak_bytes / 1e6:,.1f} MB",
        "" if row.accuracy is None else number(row.accuracy, digits=4),
        _optimality(row),
        "; ".join(filter(None, [row.message, *notes])),
    ]


def target_cells(target: BenchTarget, run: BenchRun) -> list[str]:
    figures = target.required, target.measured, coverage.describe_reach(target, run)
    return [_result(target, run), target.suite, target.description, *figures]


def caption(heat: Sequence[BenchRow]) -> str:
    """What the speed and the accuracy of one problem's rows mean."""
    baselines = (standing.describe_baseline(row) for row in heat if row.speedup is not None)
    meanings = (
        f"{row.accuracy_name} ({'higher' if row.higher_is_better else 'lower'} is better)"
        for row in heat
        if row.accuracy is not None
    )
    parts = ("Speed is relative to", list(baselines)), ("Accuracy is", list(meanings))
    return " ".join(f"{start} {', '.join(dict.fromkeys(own))}." for start, own in parts if own)


def _result(target: BenchTarget, run: BenchRun) -> str:
    """A target sees only the rows that were run, so it cannot know that it has all that it names."""
    met, in_part, missed, not_measured = _RESULTS
    is_part = target.unmeasured or any(suite == target.suite for suite, _, _ in run.left_out)
    return {True: in_part if is_part else met, False: missed, None: not_measured}[target.met]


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
