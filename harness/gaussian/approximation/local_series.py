"""Short local expansions of a polynomial of high degree, on many consecutive intervals."""

from collections.abc import Sequence
from typing import NamedTuple

from flint import arb, arb_poly, ctx

from harness.gaussian.approximation.model.cells import greatest_density
from harness.gaussian.approximation.moments import bits_above, precision

_SHORT_DEGREE = 32


class Span(NamedTuple):
    """The interval [low, high], parametrised as x = origin + step·s with |s| ≤ 1."""

    low: arb
    high: arb
    origin: arb
    step: arb

    def restrict(self, polynomial: arb_poly, center: arb) -> arb_poly:
        """polynomial(x − center) as a polynomial in s."""
        return polynomial(arb_poly([self.origin - center, self.step]))


def local_expansions(p: arb_poly, spans: Sequence[Span], tolerance: arb) -> list[arb_poly]:
    """For each span, a polynomial in s whose value at each point is a ball around that of p.

    The spans are halved repeatedly. Each half re-expands about its own middle and moves the terms
    that are below tolerance/φ there into the radius of the constant term, so that the degree and
    the precision fall with the length.
    """

    def expand(local: arb_poly, center: arb, group: Sequence[Span]) -> list[arb_poly]:
        if len(group) <= 3 or local.degree() <= _SHORT_DEGREE:
            return [span.restrict(local, center) for span in group]
        found = []
        for half in group[: len(group) // 2], group[len(group) // 2 :]:
            low, middle, high = half[0].low, half[len(half) // 2].low, half[-1].high
            allowed = tolerance / greatest_density(low, high)
            shifted = local(arb_poly([middle - center, 1]))
            short, bits = _truncate(shifted, (high - middle).max(middle - low), allowed)
            with ctx.workprec(min(ctx.prec, precision(short.degree(), bits))):
                found += expand(short, middle, half)
        return found

    return expand(p, arb(0), spans)


def _truncate(p: arb_poly, reach: arb, allowed: arb) -> tuple[arb_poly, int]:
    """Drop the terms that stay below `allowed` within reach; count the bits of the rest above it."""
    coefficients = p.coeffs()
    with ctx.workprec(30):
        sizes = [c.abs_upper() * reach**k for k, c in enumerate(coefficients)]
        dropped = arb(0)
        while len(sizes) > 1 and dropped + sizes[-1] < allowed:
            dropped += sizes.pop()
        bits = bits_above(sum(sizes, arb(0)), allowed)
    return arb_poly(coefficients[: len(sizes)]) + arb(0, dropped.upper()), bits
