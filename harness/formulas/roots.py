"""The real roots of a rational polynomial, and simple numbers between given ones."""

from flint import arb, fmpq, fmpq_poly


def real_roots(p: fmpq_poly) -> list[arb]:
    """Disjoint balls around the distinct real roots, in order, at the current precision."""
    if p.degree() == 1:
        return [arb(-p[0] / p[1])]
    # Arb gives a real root an imaginary part that is exactly zero.
    return sorted((z.real for z, _ in p.complex_roots() if z.imag.is_zero()), key=arb.mid)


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
