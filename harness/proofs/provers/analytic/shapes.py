"""What the normal form of a goal suggests: a divisor, two sides to compare, or a zero."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mpoly

from harness.formulas.expression import (
    ONE,
    ZERO,
    Expression,
    apply,
    fresh_name,
    parts,
    substituted,
    variable,
)
from harness.proofs.provers.analytic.samples import is_plausible, seems_zero, steady_sign
from harness.proofs.provers.analytic.search import Search
from harness.proofs.rules.analytic import algebra
from harness.proofs.rules.analytic.normal_form import Form
from harness.proofs.rules.analytic.normal_form.quotients import is_radical
from harness.proofs.rules.analytic.regions import Region
from harness.proofs.rules.analytic.regularity import obligations, smoothness

# Their derivatives are simpler than they are.
_PRIMITIVES = ("log", "atan", "asin", "erf")
_INVERSES = {"exp": "log", "log": "exp", "asin": "sin"}
_MOST_ROOT = 6


class Move(NamedTuple):
    rule: Callable[..., Any]
    arguments: tuple[Any, ...]
    is_urgent: bool


def _is_steep(atom: Expression) -> bool:
    """An exponential that differentiation will not remove."""
    u = atom.args[0] if atom.op == "exp" else ZERO
    return u.varies and not (u.op == "polynomial" and u.polynomial.degree() == 1)


def has_hard_atoms(f: Expression) -> bool:
    return any(
        p.varies and (p.op in _PRIMITIVES or is_radical(p) or _is_steep(p)) for p in parts(f)
    )


def is_transcendental(f: Expression) -> bool:
    plain = ("polynomial", "add", "mul")
    return any(
        p.varies and p.op not in plain and (p.op != "power" or p.args[1].integer is None)
        for p in parts(f)
    )


def has_reciprocal_inside(f: Expression) -> bool:
    """As in sin(1/x)."""
    inner = (
        p for node in parts(f) if node.op in ("sin", "cos", "exp", "atan") for p in parts(node)
    )
    return any(p.op == "power" and p.varies and (p.args[1].rational or 0) < 0 for p in inner)


def is_irreducible(goal: Region, form: Form) -> bool:
    """Whether the normal form has nothing to add to the expression as it stands."""
    if [k for _, k in form.factors] != [1] or goal.expression.switches:
        return False
    written = form.ring.write(form.factors[0][0])
    if len(form.state.signs(written)) < 3 or written.variables != goal.expression.variables:
        return False
    f = goal.expression
    return f.size <= written.size + 4 and not any(
        obligations(goal, smoothness(f, name)) for name in f.variables if _is_plain(f)
    )


def _is_plain(f: Expression) -> bool:
    return not any(p.op in ("sum", "prod", "integral", "special", "opaque") for p in parts(f))


def loses_atoms_by_derivative(form: Form) -> bool:
    """Whether each logarithm or the like has a constant coefficient, before any bottom is cleared."""
    ring, (top, bottom) = form.ring, form.value
    atoms = [a for a in ring.atoms_of(top) if a.op in _PRIMITIVES and a.varies]
    if bottom.is_one() or not atoms:
        return False
    for atom in atoms:
        terms = ring.coefficients(top, atom)
        if max(terms) > 1 or any(
            a.varies for p in ring.quotient(terms[1], bottom) for a in ring.atoms_of(p)
        ):
            return False
    return True


def transformations(goal: Region, form: Form) -> Iterator[Move]:
    ring, p = form.ring, form.value.top
    if not form.value.bottom.is_one():
        return
    atoms = [atom for atom in ring.atoms_of(p) if atom.varies or not goal.expression.varies]
    primitives = [atom for atom in atoms if atom.op in _PRIMITIVES]
    for atom in atoms:
        terms = ring.coefficients(p, atom)
        leading = terms[max(terms)]
        if atom in primitives:
            divisor = ring.write(leading)
            if divisor.variables & atom.variables and (sign := steady_sign(goal, divisor)):
                yield Move(algebra.divide_by, (ring.write(leading * sign),), len(primitives) == 1)
        elif is_radical(atom) and len(p) == 1:
            yield Move(algebra.raise_sides, (goal.expression, int(atom.args[1].rational.q)), True)
        elif (_is_steep(atom) or is_radical(atom)) and len(terms) == 2:
            is_urgent = not any(a.variables & atom.variables for a in primitives)
            yield from _comparisons(goal, form, atom, leading, max(terms), is_urgent)


def _comparisons(
    goal: Region, form: Form, atom: Expression, leading: fmpq_mpoly, k: int, is_urgent: bool
) -> Iterator[Move]:
    """For A·Tᵏ + B with a T ≥ 0."""
    ring = form.ring
    term = leading * ring.atom(atom).top ** k
    sides = ring.write(term), ring.write(form.value.top - term)
    signs = [steady_sign(goal, side) for side in sides]
    if min(signs) > 0:
        yield Move(algebra.add_up, (sides[1],), True)
    elif max(signs) > 0:
        left = sides[signs.index(1)]
        if atom.op == "exp":
            if min(signs) < 0:
                yield Move(algebra.take_logarithms, (left,), is_urgent)
        elif (power := int((atom.args[1].rational * k).q)) <= _MOST_ROOT:
            yield Move(algebra.raise_sides, (left, power), is_urgent)


def zero(search: Search, goal: Region, name: str) -> Expression | None:
    """A value of one variable, within its span, at which the expression seems to vanish."""
    others = map(variable, sorted(goal.expression.variables - {name}))
    for value in chain((ZERO, ONE), others, _solved(search, goal, name)):
        search.charge(goal, 3)
        bounds = (goal.about(c.expression, c.sign) for c in goal.span(name).holds(value))
        if all(map(is_plausible, bounds)) and seems_zero(
            goal, substituted(goal.expression, {name: value})
        ):
            return value
    return None


def _solved(search: Search, goal: Region, name: str, depth: int = 3) -> Iterator[Expression]:
    """From each factor in which the variable lies within one atom, undo that atom."""
    form = search.form(goal)
    if form is None or depth == 0:
        return
    ring = form.ring
    for p, exponent in form.factors:
        atoms = [atom for atom in ring.atoms_of(p) if name in atom.variables]
        if exponent < 0 or not atoms:
            continue
        terms = ring.coefficients(p, atoms[0])
        if len(atoms) > 1:
            yield from _solved_by_logarithms(search, goal, form, p, name, depth)
            continue
        (atom,), k = atoms, max(terms)
        if terms.keys() - {0, k}:
            continue
        value = ring.expression(ring.quotient(-terms.get(0, p * 0), terms[k])) ** fmpq(1, k)
        if atom.op == "polynomial":
            yield value
        elif atom.op in _INVERSES or is_radical(atom):
            inner = (
                value ** (1 / atom.args[1])
                if is_radical(atom)
                else apply(_INVERSES[atom.op], value)
            )
            yield from _solved(search, goal.about(atom.args[0] - inner, "="), name, depth - 1)


def _solved_by_logarithms(
    search: Search, goal: Region, form: Form, p: fmpq_mpoly, name: str, depth: int
) -> Iterator[Expression]:
    """Two monomials cancel where the logarithms of their sizes agree."""
    if len(p) == 2:
        first, second = (form.ring.write(form.ring.context.term(abs(c), m)) for m, c in p.terms())
        yield from _solved(search, goal.about(apply("log", first / second), "="), name, depth - 1)


def multiplier(search: Search, goal: Region, h: Expression) -> Expression | None:
    """An m such that f − m·h has lost an atom that is not a variable: a sum or a power, say."""
    t = variable(fresh_name("t", frozenset(span.name for span in goal.box)))
    form = search.form(Region(goal.expression + t * h, "=", goal.box, (), goal.integers))
    if form is None or t not in form.ring.atoms_of(form.value.top):
        return None
    ring, bottom = form.ring, form.value.bottom
    terms = ring.coefficients(form.value.top, t)
    for atom in ring.atoms_of(terms[1] * bottom) if 0 in terms else ():
        if atom.op != "polynomial" and atom.varies:
            i = ring.places[atom]
            of_f, of_h = (
                terms[k].derivative(i) * bottom - terms[k] * bottom.derivative(i) for k in (0, 1)
            )
            if not of_f.is_zero() and not of_h.is_zero():
                m = ring.quotient(of_f, of_h)
                if atom not in ring.atoms_of(m.top * m.bottom):
                    return ring.expression(m)
    return None
