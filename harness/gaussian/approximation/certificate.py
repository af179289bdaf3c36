"""The checker: a proved enclosure of the best L1 error, from any polynomial and any witness.

Write r = f − p, and let |g| ≤ 1. The two bounds are as close as p and g are good.

Above: the best error is at most E|r| = E[rg] + E[|r| − rg]. The last term, the slack, is zero
where g is the sign of r.

Below: put e_k = E[g·h_k(√2x)] and q = √2·Σ e_k·h_k(√2x)·exp(−x²/2), over k ≤ degree. Then g − q is
exactly orthogonal to the polynomials of that degree, and |q| ≤ δ = √2·Σ|e_k| by Indritz's
inequality. So the best error is at least E[r(g − q)]/(1 + δ) ≥ (E[rg] − δ·E|r|)/(1 + δ).
"""

import math
from bisect import bisect_right
from collections import deque
from itertools import pairwise

from flint import arb, arb_poly, ctx

from harness.gaussian.approximation.local_series import Span, local_expansions
from harness.gaussian.approximation.model.cells import piecewise_model
from harness.gaussian.approximation.moments import (
    cell_moments,
    hermite_moments,
    precision,
    step_moments,
)
from harness.gaussian.balls import ball, ball_density
from harness.gaussian.functions.inputs import Function, as_expression
from harness.gaussian.functions.steps import StepFunction
from harness.gaussian.hermite import check_degree

_BISECTIONS_PER_SPAN = 100.0  # on average, at low degree; past that, the bound just stays loose


def enclose_l1_error(f: Function, degree: int, polynomial: arb_poly, witness: StepFunction) -> arb:
    """A ball that holds the least E|f − p| over polynomials p of at most this degree."""
    lower, upper = l1_bounds(f, degree, polynomial, witness)
    return lower.union(upper)


def l1_bounds(
    f: Function,
    degree: int,
    polynomial: arb_poly,
    witness: StepFunction,
    digits: int = 16,
    bits: int = 96,
) -> tuple[arb, arb]:
    """The two ends of the enclosure. `digits` and `bits` set the effort, never the validity."""
    check_degree(degree)
    if polynomial.degree() > degree:
        raise ValueError(f"the polynomial has degree {polynomial.degree()}, above {degree}")
    if not all(c.is_finite() for c in polynomial.coeffs()):
        raise ValueError("the polynomial has a coefficient that is not finite")
    if not all(-1 <= value <= 1 for value in witness.values):
        raise ValueError("the witness leaves [-1, 1]")
    model = piecewise_model(as_expression(f), 1, bits)
    with ctx.workprec(precision(degree, 2 * bits)):
        # Rounded to exact binary numbers, the witness is just another witness.
        edges = [ball(edge).mid() for edge in witness.edges]
        values = [ball(value).mid() for value in witness.values]
        far, beyond = far_tail(polynomial, model.cells[-1].high, model.tolerance)
        cuts = {arb(0), -far, far, model.cells[0].low, *(cell.high for cell in model.cells)}
        spans = [
            _outward(a, b) for a, b in pairwise(sorted(cuts | {x for x in edges if -far < x < far}))
        ]
        cells = [model.cell_at(span.low)._replace(low=span.low, high=span.high) for span in spans]
        signs = [values[bisect_right(edges, span.low)] for span in spans]

        moments = step_moments(edges, values, degree)
        correlation = sum(
            g * cell_moments(cell, 0, model.tolerance)[0]
            for g, cell in zip(signs, cells, strict=True)
        ) - sum(c * moment for c, moment in zip(polynomial.coeffs(), moments, strict=False))
        delta = arb(2).sqrt() * sum(map(abs, hermite_moments(moments, arb(2).sqrt())))

        tolerance = model.tolerance.max(abs(correlation) / (10 ** (digits + 1) * len(spans))).mid()
        expansions = local_expansions(polynomial, spans, tolerance / 1000)
        residuals = [
            span.restrict(cell.polynomial, cell.center) - p
            for span, cell, p in zip(spans, cells, expansions, strict=True)
        ]
        slack = _slack(list(zip(spans, residuals, signs, strict=True)), tolerance, bits)
        upper = correlation + slack + 2 * beyond
        lower = (correlation - delta * upper) / (1 + delta) - model.distance
        upper += model.distance
        return (
            lower.lower() if lower > 0 else arb(0),
            upper.upper() if upper.is_finite() else arb.pos_inf(),
        )


def far_tail(p: arb_poly, start: arb, tolerance: arb) -> tuple[arb, arb]:
    """A point L ≥ start, and a bound within tolerance on ∫|p|·φ over |x| > L."""
    majorant = arb_poly([abs(c) for c in p.coeffs()])
    far = max(start, arb(math.isqrt(2 * p.length()) + 2))
    # Past L, each xᵏ·φ falls at a rate of at least L − k/L ≥ L/2.
    while not (bound := 4 * majorant(far) * ball_density(far) / far) <= tolerance:
        far += 4
    return far, bound


def _outward(low: arb, high: arb) -> Span:
    """The span on which s runs from 0, at the end nearer the origin, to 1."""
    return Span(low, high, low, high - low) if low >= 0 else Span(low, high, high, low - high)


def _slack(parts: list[tuple[Span, arb_poly, arb]], tolerance: arb, bits: int) -> arb:
    """Bound ∫(|r| − rg)·φ, given r and g on each span.

    By convexity, the mean of |r| − rg over a span is at most its mean over the Bernstein
    coefficients of r. A span is bisected, which locates the roots of r, until that bound is
    negligible or within a small factor of the truth.
    """
    total, budget = arb(0), _BISECTIONS_PER_SPAN * (len(parts) + 20)
    pending = deque((span.origin, span.step, r, g) for span, r, g in parts if r.length())
    while pending:
        origin, step, r, g = pending.popleft()
        with ctx.workprec(precision(r.degree(), bits)):
            bound = _bernstein_mean(r, g) * abs(step) * ball_density(origin)
            if budget > 0 and not (bound <= tolerance or bound * 64 * len(parts) <= total):
                mean = r.integral()(arb(1))
                if not bound <= 4 * (abs(mean) - mean * g) * abs(step) * ball_density(
                    origin + step
                ):
                    budget -= max(1, r.degree() / 32) ** 1.5
                    pending.append((origin + step / 2, step / 2, r(arb_poly([0.5, 0.5])), g))
                    pending.append((origin, step / 2, r(arb_poly([0, 0.5])), g))
                    continue
        total += bound
    return total


def _bernstein_mean(r: arb_poly, g: arb) -> arb:
    """The mean of |b| − b·g over the Bernstein coefficients b of r on [0, 1]."""
    n = r.degree()
    scaled = arb_poly(r.coeffs()[::-1])(arb_poly([1, 1])).coeffs()  # the b times binomials
    if abs(g) == 1:
        terms = [(k, b) for k, b in enumerate(scaled) if not (b >= 0 if g > 0 else b <= 0)]
    else:
        terms = list(enumerate(scaled))
    return sum(((abs(b) - b * g) / math.comb(n, k) for k, b in terms), arb(0)) / (n + 1)
