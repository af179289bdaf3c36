"""Oracles that answer statistical queries: exactly, from samples, or as unhelpfully as allowed."""

import math
from abc import ABC, abstractmethod
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from harness.sq.arguments import check_tolerance, rounding
from harness.sq.queries import Function, LabelTimes, Query, per_point

MOST_SAMPLED_ENTRIES = 10**10
_BLOCK_ENTRIES = 2**18


class Law(Protocol):
    """A distribution of labelled points. A sampling oracle needs only the first three members."""

    @property
    def dimension(self) -> int: ...

    @property
    def label_bound(self) -> float: ...

    def sample(self, count: int, rng: Any = None) -> tuple[NDArray[Any], NDArray[Any]]: ...

    def mean(self, query: Query) -> Any:
        """E[q(x, y)]."""

    def magnitude(self, query: Query) -> Any:
        """The largest |q(x, y)|."""

    def squared_norm(self, function: Function) -> Any:
        """E[h(x)²]."""


class Oracle(ABC):
    """A learner's only view of a law. `queries` counts the answers given."""

    def __init__(self, law: Law) -> None:
        self._law = law
        self.dimension = law.dimension
        self.queries = 0

    def stat(self, query: Query) -> Any:
        """E[q(x, y)] to the oracle's tolerance, for q with values in [−1, 1]."""
        return self._counted(self._stat(query))

    def correlate(self, function: Function) -> Any:
        """E[y·h(x)] to the oracle's tolerance, for h with E[h²] ≤ 1."""
        return self._counted(self._correlate(function))

    def _counted(self, answers: Any) -> Any:
        self.queries += np.size(answers)
        return answers

    @abstractmethod
    def _stat(self, query: Query) -> Any: ...

    @abstractmethod
    def _correlate(self, function: Function) -> Any: ...


class ExactOracle(Oracle):
    """Answers with the true mean."""

    def _stat(self, query: Query) -> Any:
        _check_range(self._law.magnitude(query))
        return self._answer(query)

    def _correlate(self, function: Function) -> Any:
        squared_norm = np.max(self._law.squared_norm(function))
        if squared_norm > 1 + rounding(squared_norm):
            raise ValueError(f"a correlational query needs E[h²] ≤ 1, not {squared_norm}")
        return self._answer(LabelTimes(function))

    def _answer(self, query: Query) -> Any:
        return self._law.mean(query)


class NullAdversary(ExactOracle):
    """Answers with the legal value nearest to the mean under `null`.

    A query kills the law if the two means differ by more than the tolerance; `kills` counts
    those. While it is 0, the learner has seen just what it would have seen under the null.
    """

    def __init__(self, law: Law, null: Law, tolerance: Any) -> None:
        check_tolerance(tolerance)
        if law.dimension != null.dimension:
            raise ValueError(f"the law has dimension {law.dimension}, its null {null.dimension}")
        super().__init__(law)
        self._null = null
        self.tolerance = tolerance
        self.kills = 0

    def _answer(self, query: Query) -> Any:
        innocent = self._null.mean(query)
        shift = self._law.mean(query) - innocent
        revealed = shift - np.clip(shift, -self.tolerance, self.tolerance)
        self.kills += int(np.count_nonzero(revealed))
        return innocent + revealed


class SamplingOracle(Oracle):
    """Answers from fresh samples; `samples` counts them.

    With probability at least 1 − `failure`, every answer that it ever gives is within tolerance.
    """

    def __init__(self, law: Law, tolerance: float, rng: Any = None, failure: float = 1e-6) -> None:
        check_tolerance(tolerance)
        if not 0 < failure < 1:
            raise ValueError(f"the failure probability must lie between 0 and 1, not {failure!r}")
        super().__init__(law)
        self._rng = np.random.default_rng(rng)
        self.tolerance = float(tolerance)
        self.failure = failure
        self.samples = 0

    def _stat(self, query: Query) -> Any:
        """By Hoeffding's inequality, 2·ln(2/δ)/τ² samples suffice."""

        def bounded(x: NDArray[Any], y: NDArray[Any]) -> NDArray[Any]:
            values = per_point(query(x, y), len(y))
            _check_range(np.abs(values).max())
            return values

        return self._moments(bounded, 2)[0]

    def _correlate(self, function: Function) -> Any:
        """With |y| ≤ B, clipping y·h at B²/τ moves its mean by at most τ/4.

        Bernstein's inequality then allows (16/3)·B²·ln(2/δ)/τ² samples, however heavy h's tails.
        """
        variance = self._law.label_bound**2
        if variance == math.inf:
            raise ValueError("with unbounded labels, no number of samples secures a correlation")
        cap = variance / self.tolerance
        query = LabelTimes(function)
        means, squares = self._moments(
            lambda x, y: np.clip(query(x, y), -cap, cap), 16 / 3 * variance
        )
        if np.max(squares) > 2 * variance:
            seen = np.max(squares) / variance
            raise ValueError(f"a correlational query needs E[h²] ≤ 1, but samples show {seen:.3g}")
        return means

    def _moments(self, query: Query, factor: float) -> tuple[Any, Any]:
        """The mean and the mean square of the query over factor·ln(2/δ)/τ² samples."""
        width = query(*self._law.sample(1, self._rng)).size
        # Query number k may fail with probability failure/(k·(k+1)), which sums to `failure`.
        last = self.queries + width
        needed = factor * math.log(2 * last * (last + 1) / self.failure)
        needed = needed / self.tolerance / self.tolerance
        entries = width + self.dimension
        if needed * entries > MOST_SAMPLED_ENTRIES:
            raise ValueError(
                f"tolerance {self.tolerance:g} needs {needed:.2g} samples of {entries} numbers; "
                f"the limit is {MOST_SAMPLED_ENTRIES:.0e} numbers"
            )
        count, step = max(1, math.ceil(needed)), max(64, _BLOCK_ENTRIES // entries)
        sums = squares = 0.0
        for start in range(0, count, step):
            sample = self._law.sample(min(step, count - start), self._rng)
            values = query(*sample).astype(float, copy=False)
            sums += values.sum(axis=0)
            squares += np.einsum("i...,i...->...", values, values)
        self.samples += count
        return sums / count, squares / count


def _check_range(magnitude: Any) -> None:
    if magnitude > 1 + rounding(magnitude):
        raise ValueError(f"a statistical query must lie in [-1, 1], but it reaches ±{magnitude}")
