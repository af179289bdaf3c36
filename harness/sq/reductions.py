"""From an agnostic learner to a test between a hidden direction and the null.

Each reduction builds, from a concept f and an order d, labels that correlate with f but with no
polynomial of degree below d. A learner that comes within `accuracy` of f's error yields one more
query whose mean is at least `margin` under these labels, and 0 under the null.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from numpy.typing import ArrayLike

from harness.gaussian.approximation.best import best_approximation
from harness.sq.arguments import ROUNDING, finite_array, whole_number
from harness.sq.hidden import HiddenLaw, NoiselessLaw, PlantedLaw
from harness.sq.links import Link, as_link
from harness.sq.oracles import NullAdversary, Oracle
from harness.sq.queries import Function, LabelTimes
from harness.sq.ridges import Ridge, gaussian_norm, magnitude, scaled

Learner = Callable[[Oracle], Function]

# Errors near 1/η differ by about η, and floats must resolve that.
LEAST_ETA = 1e-4


@dataclass(frozen=True)
class Outcome:
    """A learner's run against the null adversary. The counts leave out the final query."""

    hypothesis: Any
    queries: int
    kills: int
    error: float
    concept_error: float  # of f along the hidden direction: an upper bound on OPT
    final_answer: float
    decision: Literal["planted", "null"]

    @property
    def excess(self) -> float:
        return self.error - self.concept_error


class Reduction(ABC):
    concept: Link
    hard_function: Link
    order: int
    eta: float
    margin: float

    @property
    def accuracy(self) -> float:
        return self.eta / 4

    def law(self, direction: ArrayLike) -> HiddenLaw:
        """The hard distribution along a direction of any length."""
        direction = finite_array("the direction", direction, 1)
        if not direction.any():
            raise ValueError("the direction must not be zero")
        return self._law(direction / math.hypot(*direction))

    def run(
        self, learner: Learner, direction: ArrayLike, tolerance: float, *, planted: bool = True
    ) -> Outcome:
        """Let the learner query the adversary, then ask the final query and cut at half the margin.

        The decision is right for every accurate learner if the tolerance is below half the margin.
        """
        hidden = self.law(direction)
        law = hidden if planted else hidden.null()
        oracle = NullAdversary(law, hidden.null(), tolerance)
        hypothesis = learner(oracle)
        if isinstance(hypothesis, Ridge) and hypothesis.direction.ndim > 1:
            raise ValueError("a hypothesis has one direction, not a matrix of them")
        queries, kills = oracle.queries, oracle.kills
        answer = float(self.final_query(oracle, hypothesis))
        return Outcome(
            hypothesis,
            queries,
            kills,
            error=self.error(law, hypothesis),
            concept_error=self.error(law, Ridge(self.concept, hidden.frame[0])),
            final_answer=answer,
            decision="planted" if answer > self.margin / 2 else "null",
        )

    def _law(self, direction: ArrayLike) -> HiddenLaw:
        return PlantedLaw(self.hard_function, direction)

    @abstractmethod
    def error(self, law: HiddenLaw, hypothesis: Function) -> float: ...

    @abstractmethod
    def final_query(self, oracle: Oracle, hypothesis: Function) -> float: ...


class BooleanReduction(Reduction):
    """Theorem 1.4. f is ±1-valued, η is its L1 distance from degree d − 1, and g is the witness.

    A hypothesis with values inside (−1, 1) stands for a coin with that mean.
    """

    def __init__(self, f: Any, order: int) -> None:
        self.concept, self.order = as_link(f), order
        if max(abs(self.concept.norm - 1), abs(self.concept.magnitude - 1)) > ROUNDING:
            raise ValueError("a Boolean concept takes only the values -1 and 1")
        self.eta, self.hard_function = _l1_witness(f, order)
        self.margin = self.eta / 2

    def error(self, law: HiddenLaw, hypothesis: Function) -> float:
        if magnitude(hypothesis) > 1 + ROUNDING:
            raise ValueError("a Boolean hypothesis must lie in [-1, 1]")
        return float(1 - law.mean(LabelTimes(hypothesis))) / 2

    def final_query(self, oracle: Oracle, hypothesis: Function) -> float:
        return oracle.stat(LabelTimes(hypothesis))


class CorrelationalReduction(Reduction):
    """Theorem 1.6. The labels are f's Hermite parts of degree ≥ d, rescaled from norm η to 2/η.

    f is first scaled to norm 1.
    """

    def __init__(self, f: Any, order: int) -> None:
        self.concept, self.order = _normalized(as_link(f)), order
        _check_distance(self.concept.l2_error(whole_number("the order", order, 1) - 1), order)
        tail = self.concept.tail(order)
        self.eta = tail.norm
        self.hard_function = tail.scaled(2 / self.eta**2)
        self.margin = math.sqrt(2 - self.eta**2 / 4)

    def _law(self, direction: ArrayLike) -> HiddenLaw:
        return NoiselessLaw(self.hard_function, direction)

    def error(self, law: HiddenLaw, hypothesis: Function) -> float:
        return _distance(law.g.norm, gaussian_norm(hypothesis), law.mean(LabelTimes(hypothesis)))

    def final_query(self, oracle: Oracle, hypothesis: Function) -> float:
        return oracle.correlate(scaled(hypothesis, 1 / (gaussian_norm(hypothesis) or 1)))


class RealReduction(Reduction):
    """Theorem 1.7. With η and g as in the Boolean case, the hypothesis must fit `scale`·y.

    f is first scaled to norm 1, and `scale` is 1/η. Queries see the ±1 label y.
    """

    def __init__(self, f: Any, order: int) -> None:
        link = as_link(f)
        self.concept, self.order = _normalized(link), order
        self.eta, self.hard_function = _l1_witness(f, order, link.norm)
        self.scale = 1 / self.eta
        self.margin = self.eta**2 / 4

    def error(self, law: HiddenLaw, hypothesis: Function) -> float:
        inner = self.scale * law.mean(LabelTimes(hypothesis))
        return _distance(self.scale, gaussian_norm(hypothesis), inner)

    def final_query(self, oracle: Oracle, hypothesis: Function) -> float:
        """y·clip(h/scale): unlike y·h, it is bounded for every h."""
        if not isinstance(hypothesis, Ridge):
            raise TypeError("the final query clips the hypothesis, which must be a Ridge")
        clipped = hypothesis.link.scaled(1 / self.scale).clipped()
        return oracle.stat(LabelTimes(Ridge(clipped, hypothesis.direction)))


def _l1_witness(f: Any, order: int, norm: float = 1) -> tuple[float, Link]:
    best = best_approximation(f, whole_number("the order", order, 1) - 1, certify=False)
    _check_distance(best.error / norm, order)
    return best.error / norm, Link(best.witness)


def _normalized(link: Link) -> Link:
    if not link.norm:
        raise ValueError("the concept must not be zero")
    return link.scaled(1 / link.norm)


def _check_distance(eta: float, order: int) -> None:
    if eta < LEAST_ETA:
        raise ValueError(
            f"the concept is within {LEAST_ETA:g} of a polynomial of degree {order - 1}: "
            "take a lower order"
        )


def _distance(first_norm: float, second_norm: float, inner: float) -> float:
    return math.sqrt(max(0, first_norm**2 + second_norm**2 - 2 * inner))
