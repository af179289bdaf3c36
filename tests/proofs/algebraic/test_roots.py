"""Exact isolation, against Arb's own roots."""

from itertools import pairwise
from random import Random

from flint import arb, ctx, fmpq_poly

from harness.formulas.roots import between_roots, isolated_roots, real_roots

X = fmpq_poly([0, 1])


def polynomials():
    random = Random(0)
    yield X**20 - 2 * (1000 * X - 1) ** 2  # two roots that agree to 30 digits
    yield X * (X - 1) ** 2 * (X**2 - 2) * (10**30 * X**2 - 3) * (X**2 - 10**30 - 1)
    for _ in range(300):
        sizes = (10 ** random.randrange(6) for _ in range(random.randint(1, 12)))
        yield fmpq_poly([*(random.randint(-size, size) for size in sizes), 1])


def test_every_real_root_is_found_and_set_apart():
    for p in polynomials():
        roots = isolated_roots([p])
        with ctx.workprec(300):
            # Arb finds the complex roots by another method, and marks the real ones exactly.
            by_arb = sorted((z.real for z, _ in p.complex_roots() if z.imag.is_zero()), key=arb.mid)
            pairs = list(zip(real_roots(p), by_arb, strict=True))
            assert all(a.overlaps(b) and a.rad() < 2.0**-200 for a, b in pairs)
        gaps = pairwise(between_roots(roots))
        assert all(a < r.low <= r.high < b for r, (a, b) in zip(roots, gaps, strict=True))
        assert len(isolated_roots([p], positive=True)) == sum(a > 0 for a, _ in pairs)
