"""K(a, b) = Pr[x < a and y > b] for a ≤ b, where x and y are Gaussians of correlation cos δ.

With Owen's T function and the wedge W(h, g) = Φ(−h)/2 − T(h, g/h),

    K(a, b) = sign(b)·W(|b|, (b cos δ − a)/sin δ) − sign(a)·W(|a|, (b − a cos δ)/sin δ),

and K(a, a) = 2·T(a, tan(δ/2)). A wedge lies within its tail, so far edges keep their digits.
"""

import math

import numpy as np
from flint import acb, arb, ctx
from scipy.special import ndtr, owens_t

from harness.gaussian.balls import ball_cdf
from harness.gaussian.functions.callables import Floats

# Noise does not carry x across a gap of this many of its standard deviations.
_UNCROSSABLE = 12


def crossing(a: Floats, b: Floats, angle: float) -> Floats:
    """K(a, b), elementwise."""
    result = np.zeros(a.shape)
    same = a == b
    result[same] = 2 * owens_t(a[same], math.tan(angle / 2))
    sine, cosine = math.sin(angle / 2), math.cos(angle / 2)
    near = ~same & (b - a < _UNCROSSABLE * 2 * sine)
    a, b = a[near], b[near]
    # In half angles the wedges' arguments lose no digits near δ = 0 or δ = π.
    across, along = (b - a) * cosine / (2 * sine or 1), (b + a) * sine / (2 * cosine)
    result[near] = _signed_wedge(b, across - along) - _signed_wedge(a, across + along)
    return result


def cell_transitions(edges: Floats, angle: float) -> Floats:
    """Entry [i, j] is Pr[x in cell i and y in cell j], for the cells between the edges."""
    low, high = np.minimum.outer(edges, edges), np.maximum.outer(edges, edges)
    crossings = np.pad(crossing(low, high, angle), 1)
    masses = np.diff(ndtr(edges), prepend=0, append=1)
    return np.diag(masses) - np.diff(np.diff(crossings, axis=0), axis=1)


def _signed_wedge(h: Floats, g: Floats) -> Floats:
    size = np.abs(np.where(h == 0, 1, h))
    with np.errstate(over="ignore"):
        return np.sign(h) * (ndtr(-size) / 2 - owens_t(size, g / size))


def ball_crossing(a: arb, b: arb | None, angle: arb) -> arb:
    """K(a, b) in Arb. None stands for b = a, which two balls could not express."""
    if angle.is_zero():
        return arb(0)
    sine, cosine = (angle / 2).sin_cos()
    if not cosine > 0:
        # At δ = π the formula divides by zero. Step back: |∂K/∂δ| ≤ 1/(2π).
        step = 4 * angle.rad() + arb(2) ** -(ctx.prec * 3 // 4)
        return ball_crossing(a, b, (arb.pi() - step).mid()) + arb(0, 2 * step)
    if b is None:
        return 2 * _ball_owen(abs(a), abs(a) * sine / cosine, sine / cosine)
    across, along = (b - a) * cosine / (2 * sine), (b + a) * sine / (2 * cosine)
    return _ball_signed_wedge(b, across - along) - _ball_signed_wedge(a, across + along)


def _ball_signed_wedge(h: arb, g: arb) -> arb:
    if h.is_zero():
        return arb(0)
    return h.sgn() * (ball_cdf(-abs(h)) / 2 - g.sgn() * _ball_owen(abs(h), abs(g), abs(g / h)))


def _ball_owen(h: arb, g: arb, slope: arb) -> arb:
    """T(h, slope) for h ≥ 0 and g = h·slope ≥ 0. Owen's reflection keeps the integral short."""
    if slope > 1:
        tail, other_tail = ball_cdf(-h), ball_cdf(-g)
        return (tail + other_tail) / 2 - tail * other_tail - _ball_owen(g, h, 1 / slope)
    scale = (-h * h / 2).exp() * slope / (2 * arb.pi())
    if scale < arb(2) ** (-16 * ctx.prec):
        return arb(0).union(scale)
    rate, square = -g * g / 2, slope * slope
    integral = acb.integral(lambda t, _: (rate * t * t).exp() / (1 + square * t * t), 0, 1)
    return scale * integral.real
