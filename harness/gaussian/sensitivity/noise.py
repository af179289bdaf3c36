"""Gaussian noise sensitivity: Pr[f(x) ≠ f(y)] for correlated standard Gaussians x and y.

The noise is an `angle` δ, for correlation cos δ, or a `rate` ρ, for correlation 1 − ρ. As ρ ≈ δ²/2,
the two are easily confused, so each must be passed by name.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
from flint import arb
from numpy.typing import NDArray
from scipy.special import betaincinv, log_ndtr

from harness.gaussian.balls import ball, ball_cdf, ball_power
from harness.gaussian.functions.boxes import BoxFunction, Intersection, SignProduct
from harness.gaussian.functions.callables import Floats, is_formula, on_rows, variable_count
from harness.gaussian.functions.expressions import formula_steps
from harness.gaussian.functions.steps import StepFunction
from harness.gaussian.sensitivity.crossing import ball_crossing, cell_transitions, crossing

_MISS_PROBABILITY = 1e-6
_BATCH_ENTRIES = 2**18
_MAX_LABELS = 100


@dataclass(frozen=True)
class NoiseSensitivity:
    """A closed form in floats (`samples` is 0 and `margin` is 0), or an estimate from samples.

    An estimate is within `margin` of the truth, except with probability 1e-6.
    """

    value: float
    margin: float = 0.0
    samples: int = 0

    def __float__(self) -> float:
        return self.value


def noise_sensitivity(
    f: Any,
    *,
    angle: float | None = None,
    rate: float | None = None,
    variables: int | None = None,
    samples: int = 1_000_000,
    rng: np.random.Generator | int = 0,
) -> NoiseSensitivity:
    """Pr[f(x) ≠ f(y)], at an `angle` in [0, π] or a noise `rate` in [0, 2].

    Step functions, also as expressions, and the functions of `boxes` have closed forms. Any other
    function of arrays is sampled; in several `variables` it gets one point a row.
    """
    delta = min(float(_angle(angle, rate)), math.pi)
    variables = variable_count(f, variables)
    if is_formula(f):
        f = formula_steps(f, proved=False).function
    if isinstance(f, StepFunction):
        return NoiseSensitivity(_of_steps(np.array(f.edges, dtype=float), f.values, delta))
    if isinstance(f, Intersection | SignProduct):
        return NoiseSensitivity(_of_thresholds(f, delta))
    if isinstance(f, BoxFunction):
        return NoiseSensitivity(_of_boxes(f, delta))
    if not isinstance(samples, int | np.integer) or samples < 1:
        raise ValueError(f"samples must be a positive integer, not {samples!r}")
    return _estimate(on_rows(f, variables), variables, delta, samples, np.random.default_rng(rng))


def ball_noise_sensitivity(f: Any, *, angle: Any = None, rate: Any = None) -> arb:
    """The closed forms of `noise_sensitivity` as Arb balls. The noise may be a ball too."""
    delta = _angle(angle, rate)
    if is_formula(f):
        steps = formula_steps(f, proved=True)
        return ball_noise_sensitivity(steps.function, angle=delta) + arb(0, 2 * steps.doubt)
    if isinstance(f, StepFunction):
        return _ball_of_steps([ball(edge) for edge in f.edges], f.values, delta)
    if isinstance(f, Intersection | SignProduct):
        return _ball_of_thresholds(f, delta)
    raise TypeError(f"balls need a step function, an Intersection or a SignProduct, not {f!r}")


def _angle(angle: Any, rate: Any) -> arb:
    if (angle is None) == (rate is None):
        raise TypeError("give either angle= (correlation cos angle) or rate= (1 − rate)")
    if rate is None:
        if not ball(angle).is_finite() or ball(angle) < 0 or ball(angle) > arb.pi():
            raise ValueError(f"the angle must lie in [0, π], not {angle}")
        return ball(angle)
    if not ball(rate).is_finite() or ball(rate) < 0 or ball(rate) > 2:
        raise ValueError(f"the noise rate must lie in [0, 2], not {rate}")
    return 2 * arb.atan2(ball(rate).sqrt(), (2 - ball(rate)).sqrt())


def _jump_products(values: tuple[Any, ...]) -> NDArray[np.int_]:
    """C with Pr[f(x) ≠ f(y)] = Σ_{i ≤ j} C_ij·K(edge i, edge j), for the K of `crossing`.

    It sums the products of the jumps at edges i and j, over the indicators of f's level sets.
    """
    labels = {value: label for label, value in enumerate(values)}
    label = np.array([labels[value] for value in values])
    products = np.diff(np.diff((label[:, None] == label).astype(int), axis=0), axis=1)
    return np.triu(products) + np.triu(products, 1)


def _of_steps(edges: Floats, values: tuple[Any, ...], angle: float) -> float:
    products = _jump_products(values)
    i, j = np.nonzero(products)
    return float(np.clip(products[i, j] @ crossing(edges[i], edges[j], angle), 0, 1))


def _ball_of_steps(edges: list[arb], values: tuple[Any, ...], angle: arb) -> arb:
    products = _jump_products(values)
    terms = (
        int(products[i, j]) * ball_crossing(edges[i], edges[j] if i < j else None, angle)
        for i, j in combinations_with_replacement(range(len(edges)), 2)
        if products[i, j]
    )
    return sum(terms, arb(0))


def _of_boxes(f: BoxFunction, angle: float) -> float:
    """For each level set, the mass that the noise carries out of it, one axis at a time."""
    _require_few_values(f.values)
    transitions = [cell_transitions(np.array(axis, dtype=float), angle) for axis in f.edges]
    total = 0.0
    for value in np.unique(f.values):
        moved = (f.values == value).astype(float)
        for transition in transitions:
            moved = np.tensordot(moved, transition, (0, 0))
        total += moved[f.values != value].sum()
    return float(np.clip(total, 0, 1))


def _of_thresholds(f: Intersection | SignProduct, angle: float) -> float:
    """With K_i = K(t_i, t_i): 2(∏Φ(t_i) − ∏(Φ(t_i) − K_i)) or (1 − ∏(1 − 4K_i))/2, by logs."""
    t = np.array([float(threshold) for threshold in f.thresholds])
    leaving = crossing(t, t, angle)
    with np.errstate(divide="ignore", invalid="ignore"):
        if isinstance(f, Intersection):
            inside = log_ndtr(t)
            staying = np.log1p(-np.fmin(leaving / np.exp(inside), 1)).sum() * f.copies
            return abs(2 * math.exp(inside.sum() * f.copies) * math.expm1(staying))
        size = np.log1p(-np.minimum(4 * leaving, 2 - 4 * leaving).clip(0, 1)).sum() * f.copies
    negative = np.count_nonzero(4 * leaving > 1) % 2 and f.copies % 2
    return (1 + math.exp(size)) / 2 if negative else abs(math.expm1(size)) / 2


def _ball_of_thresholds(f: Intersection | SignProduct, angle: arb) -> arb:
    thresholds = [ball(threshold) for threshold in f.thresholds]
    leaving = [ball_crossing(t, None, angle) for t in thresholds]
    if isinstance(f, SignProduct):
        return (1 - _product([4 * k for k in leaving], f.copies)) / 2
    tails = [ball_cdf(-t) for t in thresholds]
    either = [tail + k for tail, k in zip(tails, leaving, strict=True)]
    return 2 * (_product(tails, f.copies) - _product(either, f.copies))


def _product(losses: list[arb], copies: int) -> arb:
    """∏(1 − loss)^copies, accurate even where 1 − loss rounds to 1."""
    return math.prod(
        (copies * (-loss).log1p()).exp() if loss < 0.5 else ball_power(1 - loss, copies)
        for loss in losses
    )


def _require_few_values(values: Floats) -> None:
    if len(np.unique(values)) > _MAX_LABELS:
        raise ValueError(
            "noise sensitivity needs a function with few values, but this one has over "
            f"{_MAX_LABELS}: take its sign"
        )


def _estimate(
    f: Callable[[Floats], Floats],
    variables: int,
    angle: float,
    samples: int,
    rng: np.random.Generator,
) -> NoiseSensitivity:
    """The frequency of disagreement, with the wider side of its Clopper–Pearson interval."""
    changed, step = 0, _BATCH_ENTRIES // variables + 1
    for start in range(0, samples, step):
        x, noise = rng.standard_normal((2, min(step, samples - start), variables))
        y = math.cos(angle) * x + math.sin(angle) * noise
        labels = f(x)
        _require_few_values(labels[: 100 * _MAX_LABELS])
        changed += int(np.count_nonzero(labels != f(y)))
    value, kept, tail = changed / samples, samples - changed, _MISS_PROBABILITY / 2
    lower = betaincinv(changed, kept + 1, tail) if changed else 0.0
    upper = betaincinv(changed + 1, kept, 1 - tail) if kept else 1.0
    return NoiseSensitivity(value, float(max(value - lower, upper - value)), samples)
