"""Sines and cosines by the addition formulas, and the odd functions."""

from flint import arb, fmpq

from harness.formulas.expression import ONE, PI, ZERO, Expression, apply, number
from harness.formulas.ranges import value_range
from harness.proofs.rules.analytic.normal_form.powers import parity
from harness.proofs.rules.analytic.normal_form.quotients import Quotient, Ring
from harness.proofs.rules.analytic.normal_form.rewriting import Rewriting

MOST_MULTIPLE = 32
MOST_TERMS = 6  # a longer angle is left whole, since n terms expand into 2ⁿ

Turn = tuple[Quotient, Quotient]  # a sine and a cosine

_HALF = fmpq(1, 2)
_ROOT_2, _ROOT_3 = number(2) ** _HALF, number(3) ** _HALF
_SINES_OF_TWELFTHS = (
    ZERO,
    _ROOT_2 * (_ROOT_3 - 1) / 4,
    ONE / 2,
    _ROOT_2 / 2,
    _ROOT_3 / 2,
    _ROOT_2 * (_ROOT_3 + 1) / 4,
    ONE,
)


def turn(state: Rewriting, angle: Quotient) -> Turn:
    if len(angle.top) > MOST_TERMS:
        c = angle.top.leading_coefficient()
        return _atoms(state, c, state.ring.expression(angle.scaled(1 / c)))
    result = state.ring.constant(0), state.ring.constant(1)
    for c, monomial in state.ring.terms(angle):
        result = _added(state.ring, result, _term(state, c, monomial))
    return result


def _term(state: Rewriting, c: fmpq, monomial: Quotient) -> Turn:
    ring = state.ring
    m = ring.expression(monomial)
    if m is PI:
        if (12 * c).q == 1:
            return _twelfths(state, int(12 * c))
        quarters = int((2 * c + _HALF).floor())
        return _added(ring, _twelfths(state, 6 * quarters), _atoms(state, c - quarters * _HALF, m))
    if c.q == 1 and PI in ring.atoms_of(monomial.top):
        count = ring.quotient(monomial.top, monomial.bottom * ring.atom(PI).top)
        if state.is_integer(count):
            return ring.constant(0), ring.power(parity(state, count), int(c) % 2)
    if c.q == 1 and abs(c) <= MOST_MULTIPLE and m.op in ("atan", "asin"):
        u = m.args[0]
        cosine = (1 + u**2) ** -_HALF if m.op == "atan" else (1 - u**2) ** _HALF
        sine = u * cosine if m.op == "atan" else u
        return _multiple(ring, (state.of(sine), state.of(cosine)), int(c))
    return _atoms(state, c, m)


def _atoms(state: Rewriting, c: fmpq, m: Expression) -> Turn:
    ring = state.ring
    unit = state.notes.unit(("angle", m), c, MOST_MULTIPLE)
    sine = ring.atom(apply("sin", m * unit))
    cosine = ring.atom(apply("cos", m * unit), 2, 1 - sine.top**2)
    return _multiple(ring, (sine, cosine), int(c / unit))


def _twelfths(state: Rewriting, k: int) -> Turn:
    def sine(j: int) -> Quotient:
        value = state.of(_SINES_OF_TWELFTHS[min(j % 12, 12 - j % 12)])
        return value.scaled(1 if j % 24 < 12 else -1)

    return sine(k), sine(k + 6)


def _added(ring: Ring, first: Turn, second: Turn) -> Turn:
    (s, c), (t, d) = first, second
    if s.top.is_zero() and c.rational == 1:
        return second
    sine = ring.add(ring.multiply(s, d), ring.multiply(c, t))
    return sine, ring.add(ring.multiply(c, d), ring.multiply(s, t).scaled(-1))


def _multiple(ring: Ring, single: Turn, k: int) -> Turn:
    if k < 0:
        return _multiple(ring, (single[0].scaled(-1), single[1]), -k)
    if k == 1:
        return single
    half = _multiple(ring, single, k // 2)
    double = _added(ring, half, half)
    return _added(ring, double, single) if k % 2 else double


def odd_function(state: Rewriting, op: str, u: Quotient) -> Quotient:
    """atan, asin or erf."""
    ring = state.ring
    if u.top.is_zero():
        return u
    if u.top.leading_coefficient() < 0:
        return odd_function(state, op, u.scaled(-1)).scaled(-1)
    atom = apply(op, ring.expression(u))
    if op != "erf" and not atom.varies:
        # Arb suggests a multiple of π/12, and its exact sine or tangent confirms it.
        k = (value_range(atom, {}).ball * 12 / arb.pi()).unique_fmpz()
        if k is not None and abs(k) <= 6:
            sine, cosine = _twelfths(state, int(k))
            scaled = ring.multiply(u, cosine) if op == "atan" else u
            if ring.add(scaled, sine.scaled(-1)).top.is_zero():
                return ring.atom(PI).scaled(fmpq(k, 12))
    return ring.atom(atom)
