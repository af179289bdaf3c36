"""The true error of a returned polynomial, by quadrature between the roots of its residual."""

from typing import Any

import numpy as np
from scipy.optimize.elementwise import find_root

from harness.bench import Problem, Score
from harness.bench.suites.approximation.peers import density
from harness.bench.suites.approximation.problems import Task
from harness.bench.suites.approximation.reference import REFERENCES
from harness.gaussian import BestApproximation
from harness.gaussian.approximation.polynomial import Polynomial
from harness.gaussian.approximation.solver.basis import basis_values
from harness.gaussian.hermite import hermite_values

OUR_EXCESS = 1e-9
PEER_EXCESS = 1e-2  # a grid cannot do much better
_CHUNK = 4000
_SCAN_POINTS = 50_000


def score(problem: Problem, data: Any, answer: Any) -> Score:
    if problem.name.startswith("reference"):
        return _score_references(data, answer)
    if problem.name.startswith("random"):
        share = sum(best.certified for best in answer) / len(data)
        widths = {"widest enclosure": max(map(_width, answer))}
        return Score(
            share, "share certified", correct=share == 1, higher_is_better=True, measures=widths
        )
    ours = isinstance(answer, BestApproximation)
    error = true_error(data, answer.polynomial if ours else answer)
    excess = abs(error / data.optimum - 1)
    if not ours:
        return Score(excess, "relative excess error", correct=excess <= PEER_EXCESS)
    honest = answer.lower * (1 - OUR_EXCESS) <= error <= answer.upper * (1 + OUR_EXCESS)
    measures = {"absolute error": abs(answer.error - data.optimum)}
    if np.isfinite(answer.upper):
        honest &= answer.certified
        measures["enclosure width"] = _width(answer)
    correct = honest and max(excess, abs(answer.error / data.optimum - 1)) <= OUR_EXCESS
    return Score(excess, "relative excess error", correct=correct, measures=measures)


def true_error(task: Task, p: Polynomial) -> float:
    """E|f − p|, with Gauss–Legendre on cells that end at every break and every root."""
    coefficients = np.array([float(c) for c in p.coefficients] or [0.0])
    base, degree = Polynomial(base=p.base), len(coefficients) - 1

    def residual(x: np.ndarray) -> np.ndarray:
        series = [
            coefficients @ basis_values(part, degree)
            if p.stretch == 2
            else coefficients @ hermite_values(part, degree, weight=density(part))
            for part in np.array_split(x.ravel(), x.size // _CHUNK + 1)
        ]
        return (task.shape.values(x) - base(x)) * density(x) - np.concatenate(series).reshape(
            x.shape
        )

    frequency = np.sqrt(2 * task.degree + 3)
    reach = frequency * np.sqrt(2 / p.stretch) + 10
    beside_breaks = np.add.outer(task.shape.breaks, [-1e-15, 1e-15]).ravel()
    cells = np.arange(-reach, reach, 2 / frequency)
    # Near an optimum two roots can lie very close, so the scan is as fine as time allows.
    scan = np.linspace(-reach, reach, max(8 * len(cells), _SCAN_POINTS))
    x = np.union1d(scan, beside_breaks)
    changes = np.flatnonzero(np.diff(residual(x) > 0))
    roots = find_root(residual, (x[changes], x[changes + 1]), tolerances={"xatol": 1e-10}).x
    cuts = np.unique([*cells, *task.shape.breaks, *roots])
    nodes, weights = np.polynomial.legendre.leggauss(10)
    half = np.diff(cuts)[:, None] / 2
    return float(np.sum(np.abs(residual(cuts[:-1, None] + half * (1 + nodes))) * half * weights))


def _score_references(cases: list[tuple[str, int]], answers: list[BestApproximation[Any]]) -> Score:
    reference = {(case.f, case.degree): case for case in REFERENCES}
    enclosed = [
        best.certified and reference[case].within(*best.decimal_bounds(30))
        for case, best in zip(cases, answers, strict=True)
    ]
    return Score(
        sum(enclosed) / len(cases),
        "share enclosed",
        correct=all(enclosed),
        higher_is_better=True,
        measures={"widest enclosure": max(map(_width, answers))},
    )


def _width(best: BestApproximation[Any]) -> float:
    return float(best.bounds[1] - best.bounds[0]) / best.error
