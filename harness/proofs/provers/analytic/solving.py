"""Expressions that make something vanish: a critical point, or a multiple of a hypothesis."""

from collections.abc import Iterator
from itertools import chain

from flint import fmpq, fmpq_mpoly

from harness.formulas.expression import (
    ONE,
    ZERO,
    Expression,
    apply,
    fresh_name,
    variable,
)
from harness.proofs.provers.analytic.samples import is_plausible, seems_zero
from harness.proofs.provers.analytic.search import Search
from harness.proofs.rules.analytic.normal_form import Form
from harness.proofs.rules.analytic.normal_form.quotients import is_radical
from harness.proofs.rules.analytic.regions import Region, put

_INVERSES = {"exp": "log", "log": "exp", "asin": "sin"}


def zero(search: Search, goal: Region, name: str) -> Expression | None:
    """A value of one variable, within its span, at which the expression seems to vanish."""
    others = map(variable, sorted(goal.expression.variables - {name}))
    for value in chain((ZERO, ONE), others, _solved(search, goal, name)):
        search.charge(goal, 3, (name, value))
        bounds = (goal.about(c.expression, c.sign) for c in goal.span(name).holds(value))
        if all(map(is_plausible, bounds)) and seems_zero(goal, put(goal.expression, name, value)):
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
