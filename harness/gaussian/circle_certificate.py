"""Proved bounds on the best L1 error on the circle, from any polynomial and any witness."""

import math
from fractions import Fraction
from itertools import pairwise

from flint import acb, acb_poly, arb, ctx, fmpq_poly

from harness.formulas.roots import real_roots
from harness.gaussian.approximation.discretized.bracket import Bracket
from harness.gaussian.balls import ball
from harness.gaussian.frames import rational
from harness.gaussian.functions.arcs import ArcFunction, TrigPolynomial
from harness.gaussian.functions.steps import Number

_PRECISION = 96


def bracket_circle_error(
    f: ArcFunction, polynomial: TrigPolynomial, witness: ArcFunction
) -> Bracket:
    """Bounds on min ‖f − p‖₁ at the polynomial's degree. Poor inputs only widen them."""
    if witness.sup_norm > 1:
        raise ValueError("a witness must take values in [−1, 1]")
    # Horner's rule on the unit circle widens a complex ball by √2 a step.
    with ctx.workprec(_PRECISION + polynomial.degree):
        lower = _lower_bound(f, witness, polynomial.degree)
        return Bracket.between(lower, circle_distance(f, polynomial))


def circle_distance(f: ArcFunction, p: TrigPolynomial) -> arb:
    """A ball around ‖f − p‖₁: the sum of |∫(f − p)| between f's edges and the roots of f − p."""
    roots = [root for value in set(f.values) for root in _roots(p, value)]
    cuts = sorted(
        {*(Fraction(edge) for edge in f.edges), *(Fraction(float(root)) % 1 for root in roots)}
    )
    cuts.append(cuts[0] + 1)
    spectrum = [acb(a, -b) for a, b in zip(map(ball, p.cosines), map(ball, p.sines), strict=True)]
    primitive = acb_poly([0, *(c / n for n, c in enumerate(spectrum) if n)])
    waves = [primitive(_phase(cut)).imag / (2 * arb.pi()) for cut in cuts]
    total = sum(
        abs((ball(f.at_turn(a)) - spectrum[0].real) * ball(b - a) - (end - start))
        for (a, b), (start, end) in zip(pairwise(cuts), pairwise(waves), strict=True)
    )
    # The residual may have the wrong sign only between a root and the cut that stands for it.
    largest = ball(f.sup_norm) + sum(map(abs, spectrum))
    return total + arb(0, 2 * largest * sum(abs(root - float(root)) for root in roots))


def _lower_bound(f: ArcFunction, g: ArcFunction, degree: int) -> arb:
    """‖f − p‖₁ ≥ E[fg] − ‖p‖₁·Σ_{|n| ≤ d}|ĝ(n)|, and the best p has ‖p‖₁ ≤ 2‖f‖₁."""
    norm, low = _mean_product(ArcFunction(f.edges, map(abs, f.values))), abs(_mean_product(g))
    jumps = [ball(b) - ball(a) for a, b in pairwise([g.values[-1], *g.values])]
    phases = [_phase(edge) for edge in g.edges]
    for n in range(1, degree + 1):
        jumps = [jump * phase for jump, phase in zip(jumps, phases, strict=True)]
        low += abs(sum(jumps)) / (n * arb.pi())
    return _mean_product(f, g) - 2 * norm * low


def _mean_product(*functions: ArcFunction) -> arb:
    cuts = sorted({edge for f in functions for edge in f.edges})
    ends = [*map(ball, cuts), ball(cuts[0]) + 1]
    return sum(
        math.prod(ball(f.at_turn(cut)) for f in functions) * (b - a)
        for cut, (a, b) in zip(cuts, pairwise(ends), strict=True)
    )


def _phase(turn: Number) -> acb:
    return acb(2 * ball(turn)).exp_pi_i()


def _roots(p: TrigPolynomial, value: Number) -> list[arb]:
    """Balls, in turns, around all the sign changes of p − value.

    With t = tan(θ/2), (1 + t²)^d·(p − value) is a rational polynomial, whose roots Arb isolates.
    """
    t = fmpq_poly([0, 1])
    cosine, sine, total = t**0, 0 * t, fmpq_poly([-rational(Fraction(value))])
    for a, b in zip(p.cosines, p.sines, strict=True):
        total += rational(Fraction(a)) * cosine + rational(Fraction(b)) * sine
        total *= 1 + t * t
        cosine, sine = (1 - t * t) * cosine - 2 * t * sine, (1 - t * t) * sine + 2 * t * cosine
    with ctx.workprec(60):
        roots = real_roots(total)
    return [arb(0.5), *(root.atan() / arb.pi() for root in roots)]
