"""The real roots of a rational polynomial, and simple numbers between given ones."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from math import isqrt

from flint import arb, ctx, fmpq, fmpq_poly, fmpz_poly


@dataclass(frozen=True)
class RealRoot:
    """The only root in [low, high] of an irreducible polynomial. If it is rational, low = high."""

    polynomial: fmpz_poly
    low: fmpq
    high: fmpq

    def halved(self) -> RealRoot:
        p, middle = self.polynomial, (self.low + self.high) / 2
        if (p(self.low) > 0) == (p(middle) > 0):
            return RealRoot(p, middle, self.high)
        return RealRoot(p, self.low, middle)

    def narrowed(self, bits: int) -> RealRoot:
        """To this relative width. A secant guesses the part, among ever more, that has the root."""
        p, root, parts = self.polynomial, self, 4
        while (root.high - root.low) * 2**bits > min(abs(root.low), abs(root.high)):
            step, left, right = (root.high - root.low) / parts, p(root.low), p(root.high)
            low = root.low + step * (parts * left / (left - right)).floor()
            if (p(low) > 0) != (p(low + step) > 0):
                root, parts = RealRoot(p, low, low + step), min(parts**2, 4 << bits // 2)
            else:
                root, parts = root.halved(), max(4, isqrt(parts))
        return root

    def ball(self) -> arb:
        """At the current precision."""
        root = self.narrowed(ctx.prec)
        return arb(root.low).union(arb(root.high))


def isolated_roots(polynomials: Iterable[fmpq_poly], *, positive: bool = False) -> list[RealRoot]:
    """The distinct real roots of nonzero polynomials, in order and in disjoint intervals."""
    factors: list[fmpz_poly] = []
    for p in polynomials:
        factors += [f for f, _ in p.numer().factor()[1] if f not in factors]
    roots = []
    for f in factors:
        if f.degree() == 1:
            value = fmpq(-f[0], f[1])
            roots += [RealRoot(f, value, value)] * (value > 0 or not positive)
            continue
        roots += [RealRoot(f, low, high) for low, high in _positive_roots(f)]
        if not positive:
            mirrored = _positive_roots(f(fmpz_poly([0, -1])))
            roots += [RealRoot(f, -high, -low) for low, high in mirrored]
    while True:
        roots.sort(key=lambda root: root.low)
        meeting = [k for k, (a, b) in enumerate(pairwise(roots)) if a.high >= b.low]
        if not meeting:
            return roots
        for k in {*meeting, *(k + 1 for k in meeting)}:
            roots[k] = roots[k].halved()


def _positive_roots(p: fmpz_poly) -> Iterator[tuple[fmpq, fmpq]]:
    """Intervals with one root each, by Descartes' rule of signs. No root may be rational.

    Each q is p at x = (at + b)/(ct + d), cleared of its denominator, and stands for t > 0.
    """
    pending = [(p, 1, 0, 0, 1)]
    while pending:
        q, a, b, c, d = pending.pop()
        coefficients = q.coeffs()
        changes = sum(s != t for s, t in pairwise(x > 0 for x in coefficients if x))
        if not changes:
            continue
        least = -_bound_exponent(coefficients[::-1])
        if changes == 1:
            ends = fmpq(2) ** least, fmpq(2) ** _bound_exponent(coefficients)
            low, high = sorted((a * t + b) / (c * t + d) for t in ends)
            yield low, high
        elif least >= 0:
            s = 1 << least
            pending.append((q(fmpz_poly([s, s])), a * s, a * s + b, c * s, c * s + d))
        else:
            shift = fmpz_poly([1, 1])
            pending.append((q(shift), a, a + b, c, c + d))
            pending.append((fmpz_poly(coefficients[::-1])(shift), b, a + b, d, c + d))


def _bound_exponent(coefficients: list[int]) -> int:
    """Positive roots are below 2 to this power, as they are below 2 max (−aₙ₋ₖ/aₙ)^(1/k)."""
    first, *rest = coefficients[::-1]
    size, sign = first.bit_length() - 1, first > 0
    opposed = ((k, a) for k, a in enumerate(rest, 1) if a and (a > 0) != sign)
    return 1 + max(-((size - a.bit_length()) // k) for k, a in opposed)


def between_roots(roots: list[RealRoot], *, positive: bool = False) -> list[fmpq]:
    """A simple number in each of the open intervals into which the roots cut the (half) line."""
    if not roots:
        return [fmpq(1)]
    first, last = roots[0].low, roots[-1].high
    gaps = [(a.high, b.low) for a, b in pairwise(roots)]
    gaps = [(fmpq(0) if positive else first - 2, first), *gaps, (last, last + 2)]
    return [simplest_between((7 * low + high) / 8, (low + 7 * high) / 8) for low, high in gaps]


def real_roots(p: fmpq_poly) -> tuple[arb, ...]:
    """Balls around the distinct real roots, in order, at the current precision."""
    if p.degree() == 1:
        return (arb(-p[0] / p[1]),)
    return _root_balls(tuple(map(int, p.numer().coeffs())), ctx.prec)


@lru_cache(maxsize=256)
def _root_balls(coefficients: tuple[int, ...], precision: int) -> tuple[arb, ...]:
    return tuple(root.ball() for root in isolated_roots([fmpq_poly(list(coefficients))]))


def simplest_between(low: fmpq, high: fmpq) -> fmpq:
    """The fraction of least denominator in [low, high], and of those the nearest to zero."""
    if low <= 0 <= high:
        return fmpq(0)
    if high < 0:
        return -simplest_between(-high, -low)
    # The continued fraction that both ends share, as the map t ↦ (pt + r)/(qt + s).
    p, q, r, s = 1, 0, 0, 1
    while low.ceil() > high:
        whole = low.floor()
        p, q, r, s = whole * p + r, whole * q + s, p, q
        low, high = 1 / (high - whole), 1 / (low - whole)
    return fmpq(p * low.ceil() + r, q * low.ceil() + s)
