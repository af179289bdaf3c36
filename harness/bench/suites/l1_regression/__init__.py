"""L1 regression beside R's quantreg and the general-purpose solvers."""

from collections.abc import Iterator, Sequence

import numpy as np

from harness.bench import Problem, Score, Suite, speedup, target
from harness.bench.suites.l1_regression.problems import PROBLEMS, WELL_CONDITIONED, Regression
from harness.bench.suites.l1_regression.solvers import (
    OURS,
    QUANTREG,
    SOLVERS,
    TOLERANCE,
    YARDSTICK,
)
from harness.results import BenchRow, BenchTarget

_DESCRIPTION = """\
Minimise the sum of absolute residuals. Synthetic problems are the Hermite features of Gaussian \
points. Their labels are noisy signs of one direction, signs so one-sided that the best fit is \
constant or almost so, or a ReLU with heavy-tailed noise. Three more are hard on precision: labels \
of size 1e-9, degree 20 in two variables, and monomials. The real data ships with scikit-learn.

Accuracy is the loss of the returned coefficients, relative to a lower bound from a checked dual \
vector. An excess above 1e-7 is wrong, and the peers' tolerances are set to match. quantreg's time \
is CPU time inside R, without start-up or data transfer. The general solvers run on the smaller \
problems only. One dsyrk, the product of the matrix with its transpose, is a yardstick."""


def score(problem: Problem, data: Regression, coef: np.ndarray) -> Score:
    if np.shape(coef) == (data.A.shape[1],) * 2:  # the yardstick's product
        return Score(None)
    excess = float(np.abs(data.y - data.A @ coef).sum() / data.lower_bound - 1)
    # An exact solution may fall below the bound by rounding.
    return Score(abs(excess), "excess loss", correct=abs(excess) <= TOLERANCE)


def targets(rows: Sequence[BenchRow]) -> Iterator[BenchTarget]:
    shapes = {p.name: (p.parameters["rows"], p.parameters["features"]) for p in WELL_CONDITIONED}
    own = {row.problem: row for row in rows if row.solver == OURS and row.problem in shapes}
    tall = [name for name in own if shapes[name] == (200_000, 20)]
    wide, widest = ([name for name in own if shapes[name][1] >= least] for least in (56, 286))
    for label, names, bound in [
        ("20 features and 200,000 rows", tall, 2),
        ("56 features and more", wide, 4),
        ("286 features and more", widest, 10),
    ]:
        ratios = [speedup(rows, name, OURS, QUANTREG) for name in names]
        yield target(f"Speed against quantreg, {label}", ratios, at_least=bound)

    paces = (speedup(rows, name, OURS, [YARDSTICK]) for name in widest)
    yield target(
        "Time over one dsyrk, 286 features and more",
        [1 / pace if pace else np.inf for pace in paces if pace is not None],
        at_most=12,
    )
    seconds = {(row.family, row.size): row.seconds for row in own.values() if row.seconds}
    growth = [
        seconds[family, 200_000] / seconds[family, size] / 10
        for family, size in seconds
        if size == 20_000 and (family, 200_000) in seconds
    ]
    yield target(
        "Time per row at 200,000 rows over that at 20,000", growth, at_most=1.5, style="{:.2f}×"
    )
    sizes = {name: 8 * shapes[name][0] * shapes[name][1] for name in own}
    # Beside a small matrix, the measurement shows BLAS's own buffers and little else.
    memory = [
        1 + peak / sizes[name]
        for name, row in own.items()
        if (peak := row.peak_bytes) is not None and sizes[name] >= 2e7
    ]
    yield target("Peak memory over A, counting A, from 20 MB", memory, at_most=2.5, style="{:.2f}×")


suite = Suite(
    "l1-regression", _DESCRIPTION, problems=PROBLEMS, solvers=SOLVERS, score=score, targets=targets
)
