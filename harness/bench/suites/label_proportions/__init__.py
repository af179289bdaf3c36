"""Learning a halfspace from label proportions: speed, satisfied bags and held-out accuracy."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from harness.bench import Problem, Score, Suite, speedup, target
from harness.bench.suites.label_proportions import problems, solvers
from harness.bench.suites.label_proportions.problems import Splits, task
from harness.llp import Bags, count_violations, guaranteed_count
from harness.results import BenchRow, BenchTarget

DESCRIPTION = """\
"fit" and "SDP" race the whole estimator, and its semidefinite step alone, against the paper's
algorithm in cvxpy on planted Gaussian pairs. The peer is whitened and vectorized, runs at a loose
tolerance, and takes the best of 100 roundings and the LP. It is timed with all constraints at
once and with constraint generation. A fit is wrong if it misses the 2/5 guarantee, and a
solution of the SDP if it breaks one strict inequality. Both are recounted exactly.

"scale" grows the number of bags. "count" compares the satisfied training bags on 1,000 planted
pairs of other kinds, and on the digits.

"held out" trains on random bags from 70% of a data set and scores the labels of the rest, as a
mean over 10 splits. The peers are our own implementations of logistic regression on a proportion
loss and of the alternating SVM, each from five starts. Their constants, and ours, were tuned on
other splits of the same three data sets.
"""


def score(problem: Problem, data: Bags | Splits, answer: Any) -> Score:
    if isinstance(data, Splits):
        tests = zip(answer, data.held_out, strict=True)
        hits = [np.mean(fit.labels(points) == labels) for fit, (points, labels) in tests]
        error = {"standard error": float(np.std(hits, ddof=1) / np.sqrt(len(hits)))}
        return Score(float(np.mean(hits)), "accuracy", higher_is_better=True, measures=error)
    if task(problem) == "SDP":
        violations = count_violations(data, answer)
        return Score(violations, "violated inequalities", correct=violations == 0)
    satisfied = data.satisfied(answer)
    promised = task(problem) != "count" and data.at_most_pairs
    return Score(
        satisfied / len(data),
        "bags satisfied",
        correct=not promised or satisfied >= guaranteed_count(len(data), data.n_split),
        higher_is_better=True,
    )


def measured(rows: Sequence[BenchRow], among: list[Problem], solver: str) -> dict[str, BenchRow]:
    names = {problem.name for problem in among}
    return {row.problem: row for row in rows if row.problem in names and row.solver == solver}


def speed_targets(rows: Sequence[BenchRow]) -> Iterator[BenchTarget]:
    for step, ours, what in (("fit", solvers.OURS, "Whole fit"), ("SDP", solvers.LOW_RANK, "SDP")):
        races = [problem for problem in problems.RACES if task(problem) == step]
        small = [problem for problem in races if problem.parameters["d"] < 40]
        large = [problem for problem in races if problem not in small]
        for description, chosen, peers, bound in (
            ("plain cvxpy, d ≥ 40", large, solvers.PLAIN, 100),
            ("plain cvxpy, d = 10", small, solvers.PLAIN, 5),
            ("cvxpy with constraint generation", races, solvers.GENERATED, 2),
        ):
            names = [peer.name for peer in peers]
            ratios = [speedup(rows, problem.name, ours, names) for problem in chosen]
            yield target(f"{what} against {description}", ratios, at_least=bound)


def scale_targets(rows: Sequence[BenchRow]) -> Iterator[BenchTarget]:
    runs = list(measured(rows, problems.SCALE, solvers.OURS).values())
    shares = [run.accuracy or 0 for run in runs]
    yield target("Bags satisfied at d = 100, up to m = 100,000", shares, at_least=1, style="{:.3%}")
    timed = np.log([(run.size, run.seconds) for run in runs if run.seconds])
    slope = float(np.polyfit(timed[:, 0], timed[:, 1], 1)[0]) if len(timed) > 1 else None
    yield target("Exponent of time against m", [slope], at_most=1.2, style="{:.2f}")
    largest = problems.SCALE[-1].parameters
    data_bytes = 8 * 2 * largest["m"] * largest["d"]
    peaks = [run.peak_bytes for run in runs if run.size == largest["m"]]
    ratios = [1 + peak / data_bytes for peak in peaks if peak]
    yield target("Peak memory over the data's, itself included", ratios, at_most=5)


def quality_targets(rows: Sequence[BenchRow]) -> Iterator[BenchTarget]:
    for description, among, bound in (
        ("Bags satisfied on planted families", problems.COUNTS, 0.995),
        ("Bags satisfied on digits in pairs", [problems.DIGITS], 0.91),
    ):
        shares = [row.accuracy or 0 for row in measured(rows, among, solvers.OURS).values()]
        yield target(description, shares, at_least=bound, style="{:.1%}")

    pairs = [problem for problem in problems.HELD_OUT if problem.parameters["size"] == 2]
    larger = [problem for problem in problems.HELD_OUT if problem not in pairs]
    for description, among, ours in (
        ("bags of 8 and 32", larger, solvers.OURS),
        ("pairs", pairs, solvers.OURS),
        ("pairs, maximize_count=False", pairs, solvers.REGULARIZED),
    ):
        for peer in (solvers.UNPENALIZED, solvers.LOGISTIC, solvers.SVM):
            theirs = measured(rows, among, peer)
            leads = [
                round(100 * ((row.accuracy or 0) - rival), 9)
                for name, row in measured(rows, among, ours).items()
                if name in theirs and (rival := theirs[name].accuracy) is not None
            ]
            title = f"Held-out lead over {peer}: {description}"
            yield target(title, leads, at_least=0, style="{:+.2f} points")


suite = Suite(
    "label-proportions",
    DESCRIPTION,
    problems=[
        *problems.RACES,
        *problems.SCALE,
        *problems.COUNTS,
        problems.DIGITS,
        *problems.HELD_OUT,
    ],
    solvers=solvers.SOLVERS,
    score=score,
    targets=lambda rows: [*speed_targets(rows), *scale_targets(rows), *quality_targets(rows)],
)
