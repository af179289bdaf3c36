"""Proved bounds on the best L1 error on the circle, from any polynomial and any witness."""

from bisect import bisect_right
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from flint import acb, acb_poly, arb, ctx, fmpq, fmpq_poly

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
    waves = [primitive(acb(2 * ball(cut)).exp_pi_i()).imag / (2 * arb.pi()) for cut in cuts]
    total = sum(
        abs((ball(f.at_turn(a)) - spectrum[0].real) * ball(b - a) - (end - start))
        for (a, b), (start, end) in zip(pairwise(cuts), pairwise(waves), strict=True)
    )
    # The residual may have the wrong sign only between a root and the cut that stands for it.
    largest = ball(f.sup_norm) + sum(map(abs, spectrum))
    return total + arb(0, 2 * largest * sum(abs(root - float(root)) for root in roots))


def _lower_bound(f: ArcFunction, g: ArcFunction, degree: int) -> arb:
    """‖f − p‖₁ ≥ E[fg] − ‖p‖₁·Σ_{|n| ≤ d}|ĝ(n)|, and the best p has ‖p‖₁ ≤ 2‖f‖₁."""
    own, other = _Arcs.of(f), _Arcs.of(g)
    norm, low = _Arcs(own.edges, [*map(abs, own.values)]).mean(), arb(abs(other.mean()))
    jumps = [arb(b - a) for a, b in pairwise([other.values[-1], *other.values])]
    phases = [acb(2 * edge).exp_pi_i() for edge in other.edges]
    for n in range(1, degree + 1):
        jumps = [jump * phase for jump, phase in zip(jumps, phases, strict=True)]
        low += abs(sum(jumps)) / (n * arb.pi())
    return own.times(other).mean() - 2 * norm * low


class _Arcs(NamedTuple):
    """An `ArcFunction` in FLINT's rationals, which compare much faster than Python's."""

    edges: list[fmpq]
    values: list[fmpq]

    @classmethod
    def of(cls, f: ArcFunction) -> "_Arcs":
        return cls(*([fmpq(*x.as_integer_ratio()) for x in part] for part in (f.edges, f.values)))

    def at(self, turn: fmpq) -> fmpq:
        return self.values[bisect_right(self.edges, turn) - 1]

    def times(self, other: "_Arcs") -> "_Arcs":
        cuts = sorted(self.edges + other.edges)
        return _Arcs(cuts, [self.at(cut) * other.at(cut) for cut in cuts])

    def mean(self) -> fmpq:
        arcs = pairwise([*self.edges, self.edges[0] + 1])
        return sum(value * (b - a) for value, (a, b) in zip(self.values, arcs, strict=True))


def _roots(p: TrigPolynomial, value: Number) -> list[arb]:
    """Balls, in turns, around all the sign changes of p − value.

    With t = tan(θ/2), (1 + t²)^d·(p − value) is a rational polynomial, whose roots are isolated exactly.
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
