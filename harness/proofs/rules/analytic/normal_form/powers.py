"""Exponentials, logarithms, roots and powers."""

from functools import reduce

from flint import fmpq, fmpq_mpoly, fmpz

from harness.formulas.balls import Undefined
from harness.formulas.expression import ONE, Expression, apply, number
from harness.proofs.rules.analytic.normal_form.quotients import Quotient, is_radical
from harness.proofs.rules.analytic.normal_form.rewriting import Rewriting
from harness.proofs.rules.analytic.signs import NONNEGATIVE, POSITIVE

MOST_MULTIPLE = 200
_MOST_FACTORED_BITS = 64


def exponential(state: Rewriting, u: Quotient) -> Quotient:
    """exp(Σ cm) = Π exp(dm)^(c/d), and exp(c log p) = p^c."""
    ring, result = state.ring, state.ring.constant(1)
    for c, monomial in ring.terms(u):
        m = ring.expression(monomial)
        if m.op == "log":
            factor = radical(state, state.of(m.args[0]), c)
        else:
            unit = state.notes.unit(("exp", m), c, MOST_MULTIPLE)
            factor = ring.power(ring.atom(apply("exp", m * unit)), int(c / unit))
        result = ring.multiply(result, factor)
    return result


def logarithm(state: Rewriting, u: Quotient) -> Quotient:
    """log Π pᵏ = Σ k log p, for positive p."""
    if u.top.is_zero():
        raise Undefined("the logarithm of zero")
    ring, result = state.ring, state.ring.constant(0)
    for base, k in _bases(state, u, is_strict=True):
        result = ring.add(result, _logarithm_of_base(state, base).scaled(k))
    return result


def _logarithm_of_base(state: Rewriting, base: Expression) -> Quotient:
    if base.op == "exp":
        return state.of(base.args[0])
    if is_radical(base):
        return _logarithm_of_base(state, base.args[0]).scaled(base.args[1].rational)
    return state.ring.atom(apply("log", base))


def radical(state: Rewriting, u: Quotient, r: fmpq) -> Quotient:
    """(Π pᵏ)ʳ = Π p^(kr), for p ≥ 0."""
    ring = state.ring
    if r.q == 1 or u.top.is_zero():
        return ring.power(u, int(r.p))
    roots = (_root(state, base, k * r) for base, k in _bases(state, u, is_strict=r < 0))
    return reduce(ring.multiply, roots, ring.constant(1))


def _root(state: Rewriting, base: Expression, r: fmpq) -> Quotient:
    ring = state.ring
    if base.op == "exp":
        return exponential(state, state.of(base.args[0]).scaled(r))
    if is_radical(base):
        return _root(state, base.args[0], r * base.args[1].rational)
    value = state.of(base)
    whole, rest = ring.power(value, int(r.floor())), r - r.floor()
    if rest == 0:
        return whole
    if rest.q > MOST_MULTIPLE:
        return ring.multiply(whole, ring.atom(base**rest))
    if base.op == "polynomial" and base in ring.places and ("root", base) not in state.notes.units:
        state.notes.has_news = True  # see `variable_power`
    unit = state.notes.unit(("root", base), fmpq(1, rest.q), MOST_MULTIPLE)
    atom = ring.atom(base**unit, int(unit.q), value.top if value.bottom.is_one() else None)
    return ring.multiply(whole, ring.power(atom, int(rest / unit)))


def variable_power(state: Rewriting, x: Expression) -> Quotient:
    """x itself, or (x^(1/q))^q if x ≥ 0 and that root is in use, so that x − √x factors."""
    for unit, _ in state.notes.units.get(("root", x), [])[:1]:
        if state.signs(x) <= NONNEGATIVE and x.name not in state.notes.nested:
            return state.ring.power(state.ring.atom(x**unit), int(unit.q))
    return state.ring.atom(x)


def _bases(state: Rewriting, u: Quotient, is_strict: bool) -> list[tuple[Expression, int]]:
    c, factors = state.nonnegative_factors(u, is_strict)
    for p, _ in factors:
        if len(p) > 1:
            state.notes.nested |= state.ring.write(p).variables
    return [*_primes(c), *((state.ring.write(p), k) for p, k in factors)]


def _primes(c: fmpq) -> list[tuple[Expression, int]]:
    """A large cofactor stays in one piece."""

    def factors(n: fmpz) -> list[tuple[fmpz, int]]:
        is_small = n.bit_length() <= _MOST_FACTORED_BITS
        return n.factor() if is_small else n.factor_smooth(bits=8, proved=0)

    sides = ((c.p, 1), (c.q, -1))
    return [(number(fmpq(p)), int(k) * side) for n, side in sides for p, k in factors(n)]


def power(state: Rewriting, u: Quotient, v: Quotient) -> Quotient:
    """uᵛ, which is exp(v log u) only if u > 0."""
    ring = state.ring
    if v.rational is not None:
        return radical(state, u, v.rational)
    base = ring.expression(u)
    if u.top.is_zero() and state.signs(ring.expression(v)) <= POSITIVE:
        return u
    if state.signs(base) <= POSITIVE or _is_positive(state, u):
        return exponential(state, ring.multiply(v, logarithm(state, u)))
    state.undecided.add(base)
    # u^(w+j) = uʲ·uʷ for a natural j, wherever uʷ is defined: so w must occur in the expression.
    rest, shift = without_shift(state, v)
    j = shift - state.notes.least((base, rest), shift) if state.is_evaluated else 0
    w = ring.add(v, ring.constant(-j))
    return ring.multiply(ring.power(u, j), _integer_power(state, u, w))


def _is_positive(state: Rewriting, u: Quotient) -> bool:
    c, factors = state.ring.factors(u)
    for p, k in factors:
        c *= state.weak_sign(p) if k % 2 else 1
    return c > 0 and all(k < 0 or state.is_nonzero(p) for p, k in factors)


def without_shift(state: Rewriting, v: Quotient) -> tuple[Expression, int]:
    """v as the sum of an expression and an integer."""
    constant = v.top[(0,) * state.ring.room] if v.bottom.is_one() else fmpq(0)
    shift = int(constant.floor())
    return state.ring.expression(state.ring.add(v, state.ring.constant(-shift))), shift


def _integer_power(state: Rewriting, u: Quotient, w: Quotient) -> Quotient:
    """(Π pᵏ)^(Σ cm) = Π (pᵐ)^(kc), for integers c and m that are all natural unless u ≠ 0."""
    ring = state.ring
    base = ring.expression(u)
    terms = list(ring.terms(w)) if state.is_integer(w) and not u.top.is_zero() else []
    are_natural = all(c > 0 and state.weak_sign(m.top) > 0 for c, m in terms)
    if not terms or not (are_natural or 0 not in state.signs(base)):
        return ring.atom(apply("power", base, ring.expression(w)))
    constant, factors = ring.factors(u)
    result = ring.constant(1)
    for c, m in terms:
        for p, k in [(ring.unit * constant, 1), *factors]:
            result = ring.multiply(result, ring.power(_to_monomial(state, p, m), k * int(c)))
    return result


def _to_monomial(state: Rewriting, p: fmpq_mpoly, m: Quotient) -> Quotient:
    ring = state.ring
    if m.rational is not None:
        return ring.whole(p)
    if state.is_nonzero(p) and (sign := state.weak_sign(p)):
        size = exponential(state, ring.multiply(m, logarithm(state, ring.whole(p * sign))))
        return size if sign > 0 else ring.multiply(size, parity(state, m))
    return ring.atom(apply("power", ring.write(p), ring.expression(m)))


def parity(state: Rewriting, m: Quotient) -> Quotient:
    """(−1)ᵐ for a product m of integer variables. Their exponents do not matter."""
    product = reduce(Expression.__mul__, state.ring.atoms_of(m.top), ONE)
    return state.ring.atom(apply("power", -ONE, product), 2, state.ring.unit)
