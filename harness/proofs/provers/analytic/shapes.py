"""What the normal form of a goal suggests: factors, a divisor, or two sides to compare."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mpoly

from harness.formulas.expression import (
    ZERO,
    Expression,
    combined,
    parts,
)
from harness.proofs.provers.analytic.samples import steady_sign
from harness.proofs.rules.analytic import algebra
from harness.proofs.rules.analytic.normal_form import Form
from harness.proofs.rules.analytic.normal_form.quotients import is_radical
from harness.proofs.rules.analytic.regions import Region
from harness.proofs.rules.analytic.regularity import has_free_exponent, obligations, smoothness

# Their derivatives are simpler than they are.
_PRIMITIVES = ("log", "atan", "asin", "erf")
VALUES_ONLY = ("sum", "prod", "integral", "special", "opaque")
_WAVES = ("sin", "cos")
_MOST_ROOT = 6
_LITTLE_GROWTH = 4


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


def needs_integers(f: Expression) -> bool:
    """Whether it has a part that the normal form treats differently for integers."""
    return oscillates(f) or any(p.op == "floor" or has_free_exponent(p) for p in parts(f))


def has_reciprocal_inside(f: Expression) -> bool:
    """As in sin(1/x)."""
    inner = (
        p for node in parts(f) if node.op in ("sin", "cos", "exp", "atan") for p in parts(node)
    )
    return any(p.op == "power" and p.varies and (p.args[1].rational or 0) < 0 for p in inner)


def factor_signs(goal: Region, form: Form) -> tuple[int, ...] | None:
    signs = [steady_sign(goal, form.ring.write(p)) if k % 2 else 1 for p, k in form.factors]
    return tuple(signs) if all(signs) else None


def is_irreducible(goal: Region, form: Form) -> bool:
    """Whether the normal form has nothing to add to the expression as it stands."""
    if [k for _, k in form.factors] != [1] or goal.expression.switches:
        return False
    written = form.ring.write(form.factors[0][0])
    if len(form.state.signs(written)) < 3 or written.variables != goal.expression.variables:
        return False
    f = goal.expression
    if f.size > written.size + _LITTLE_GROWTH:
        return False
    names = [] if has_opaque_parts(f) else sorted(f.variables)
    return not any(obligations(goal, smoothness(f, name)) for name in names)


def has_opaque_parts(f: Expression) -> bool:
    """Parts that have no derivative here."""
    return any(p.varies and p.op in (*VALUES_ONLY, "rgamma") for p in parts(f))


def has_sums(f: Expression) -> bool:
    """Or other parts whose enclosures do not shrink with the box."""
    return any(p.varies and p.op in VALUES_ONLY and p.op != "special" for p in parts(f))


def only_clears_bottom(goal: Region, form: Form) -> bool:
    """Whether the top stays in one piece with all the variables, and is not just a polynomial."""
    open_signs = [
        (p, k) for p, k in form.factors if k > 0 and len(form.state.signs(form.ring.write(p))) == 3
    ]
    if form.value.bottom.is_one() or [k for _, k in open_signs] != [1]:
        return False
    top = form.ring.write(open_signs[0][0])
    return top.variables == goal.expression.variables and is_transcendental(top)


def oscillates(f: Expression) -> bool:
    return any(p.op in _WAVES and p.varies for p in parts(f))


def loses_atoms_by_derivative(form: Form) -> bool:
    """Whether each logarithm or the like has a constant coefficient, before any bottom is cleared."""
    ring, (top, bottom) = form.ring, form.value
    atoms = [a for a in ring.atoms_of(top) if a.op in _PRIMITIVES and a.varies]
    if bottom.is_one() or not atoms:
        return False
    for atom in atoms:
        terms = ring.coefficients(top, atom)
        if max(terms) > 1 or ring.expression(ring.quotient(terms[max(terms)], bottom)).varies:
            return False
    return True


def transformations(goal: Region, form: Form) -> Iterator[Move]:
    ring, p = form.ring, form.value.top
    if not form.value.bottom.is_one():
        return
    atoms = [atom for atom in ring.atoms_of(p) if atom.varies or not goal.expression.varies]
    primitives = [atom for atom in atoms if atom.op in _PRIMITIVES]
    if not goal.is_bounded and any(atom.op in _WAVES for atom in atoms):
        yield Move(algebra.add_up, (_above_envelope(goal, form),), True)
    for atom in atoms:
        terms = ring.coefficients(p, atom)
        leading = terms[max(terms)]
        if atom in primitives:
            divisor = ring.write(leading)
            if divisor.variables & atom.variables and (sign := steady_sign(goal, divisor)):
                yield Move(algebra.divide_by, (ring.write(leading * sign),), len(primitives) == 1)
        elif is_radical(atom) and len(p) == 1:
            yield Move(algebra.raise_sides, (goal.expression, _index(atom, 1)), True)
        elif (_is_steep(atom) or is_radical(atom)) and len(terms) == 2:
            is_urgent = not any(a.variables & atom.variables for a in primitives)
            yield from _comparisons(goal, form, atom, leading, max(terms), is_urgent)


def _index(root: Expression, k: int) -> int:
    """The least power that clears the k-th power of a root."""
    return int(fmpq((root.args[1] * k).rational).q)


def _above_envelope(goal: Region, form: Form) -> Expression:
    """What is left when each product of sines and cosines takes its worst value, 1 or −1."""
    ring, excesses = form.ring, []
    for c, monomial in ring.terms(form.value):
        powers = ring.atoms_of(monomial.top).items()
        if waves := [atom**k for atom, k in powers if atom.op in _WAVES and atom.varies]:
            others = [atom**k for atom, k in powers if not (atom.op in _WAVES and atom.varies)]
            amplitude = combined("mul", others) * c
            sign = steady_sign(goal, amplitude) or 1
            excesses.append(amplitude * sign * (1 + combined("mul", waves) * sign))
    return combined("add", excesses)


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
        elif (power := _index(atom, k)) <= _MOST_ROOT:
            yield Move(algebra.raise_sides, (left, power), is_urgent)
