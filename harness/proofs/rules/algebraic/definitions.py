"""Variables that stand for radicals and for algebraic numbers, and how to eliminate them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from flint import fmpq

from harness.formulas.roots import RealRoot
from harness.proofs.certificate import require
from harness.proofs.rules.algebraic.polynomials import (
    Factored,
    Meter,
    Polynomial,
    Ring,
    at_ratio,
    coefficients,
    degree,
    factored,
    in_variable,
    resultant,
    ring_of,
    unmetered,
    variables,
    widened,
)


@dataclass(frozen=True)
class Radical:
    """The variable is the r ≥ 0 with rᵏ = top/bottom, where k is `index` and bottom ≠ 0."""

    variable: int
    index: int
    top: Polynomial
    bottom: Polynomial

    @property
    def parts(self) -> tuple[Polynomial, ...]:
        return self.top, self.bottom

    @cached_property
    def factored_parts(self) -> tuple[Factored, Factored]:
        return factored(self.top, unmetered), factored(self.bottom, unmetered)

    @cached_property
    def exact_root(self) -> tuple[Factored, Factored] | None:
        """u and w with r = |u/w|, if the radicand is a kth power up to its sign."""
        (a, above), (b, below) = self.factored_parts
        if not (a and b) or any(n % self.index for _, n in above + below):
            return None
        ratio, k = abs(a / b), self.index
        scale = fmpq(ratio.p.root(k), ratio.q.root(k))
        u, w = (tuple((f, n // k) for f, n in powers) for powers in (above, below))
        return ((scale, u), (fmpq(1), w)) if scale**k == ratio else None

    def equation(self, ring: Ring) -> Polynomial:
        power = ring.gen(self.variable) ** self.index
        return widened(self.bottom, ring) * power - widened(self.top, ring)

    def mapped(self, change: Callable[[Polynomial], Polynomial]) -> Radical:
        return replace(self, top=change(self.top), bottom=change(self.bottom))


@dataclass(frozen=True)
class Constant:
    """The variable is an algebraic number."""

    variable: int
    root: RealRoot
    parts = ()

    def equation(self, ring: Ring) -> Polynomial:
        return in_variable(self.root.polynomial, ring.gen(self.variable))

    def mapped(self, change: Callable[[Polynomial], Polynomial]) -> Constant:
        return self


Definition = Radical | Constant
Definitions = Sequence[Definition]  # each may use those before it


def reach(definitions: Definitions, *polynomials: Polynomial) -> set[int]:
    """The variables that the polynomials depend on, directly or through definitions."""
    found = variables(*polynomials)
    for definition in reversed(definitions):
        if definition.variable in found:
            found |= variables(*definition.parts)
    return found


def free_variables(definitions: Definitions, *polynomials: Polynomial) -> set[int]:
    return reach(definitions, *polynomials) - {d.variable for d in definitions}


def reduced(
    p: Polynomial, definitions: Definitions, spend: Meter
) -> tuple[Polynomial, list[tuple[Polynomial, int]]]:
    """p as a polynomial with no rᵏ, divided by powers of the radicals' denominators."""
    ring, divisors = p.context(), []
    for definition in reversed(definitions):
        v = definition.variable
        if isinstance(definition, Constant):
            if degree(p, v) >= definition.root.polynomial.degree():
                p %= definition.equation(ring)
        elif degree(p, v) >= (k := definition.index):
            values, r = coefficients(p, v), ring.gen(v)
            groups = [values[j : j + k] for j in range(0, len(values), k)]
            of_powers = [at_ratio(group, r, r**0, spend) for group in groups]
            p = at_ratio(of_powers, definition.top, definition.bottom, spend)
            divisors.append((definition.bottom, len(groups) - 1))
    return p, divisors


def annihilator(p: Polynomial, definitions: Definitions, spend: Meter) -> list[Polynomial]:
    """Polynomials c₀ ≠ 0, c₁, … in the free variables, with Σ cₖpᵏ = 0 wherever p is not 0."""
    ring = p.context()
    t, wide = ring.nvars(), ring_of(ring.nvars() + 1)
    relation = wide.gen(t) - widened(p, wide)
    for definition in reversed(definitions):
        if degree(relation, definition.variable) > 0:
            relation = resultant(relation, definition.equation(wide), definition.variable, spend)
    require(relation, "the radicals cannot be eliminated")
    values = coefficients(relation, t)
    lowest = next(k for k, c in enumerate(values) if c)
    return [c.project_to_context(ring) for c in values[lowest:]]


def norm(p: Polynomial, definitions: Definitions, spend: Meter) -> list[Polynomial] | None:
    """Nonzero polynomials in the free variables, of which one vanishes wherever p does."""
    ring, current = p.context(), [p]
    for count, definition in reversed(list(enumerate(definitions))):
        following: list[Polynomial] = []
        for f in current:
            if degree(f, definition.variable) > 0:
                f = resultant(f, definition.equation(ring), definition.variable, spend)
                f = reduced(f, definitions[:count], spend)[0]
                if not f:
                    return None
                following += [g for g, _ in factored(f, spend)[1] if g not in following]
            else:
                following.append(f)
        current = following
    return current if p else None


def boundaries(
    polynomials: Sequence[Polynomial], definitions: Definitions, spend: Meter
) -> list[Polynomial]:
    """Polynomials in the free variables that mark every change of sign or of domain.

    On a connected set where none of them vanishes, each given polynomial is defined nowhere, or
    else is continuous and has one sign. By induction this holds of the radicands, so of the
    domain. Then p does not vanish if its norm does not. If it has no norm, c₀ ≠ 0 in its
    annihilator keeps its nonzero values away from 0, so its zeros form an open and closed set.
    """
    needed = reach(definitions, *polynomials)
    radicands = [p for d in definitions if d.variable in needed for p in d.parts]
    found: list[Polynomial] = []
    for p in (*polynomials, *(f for q in radicands for f, _ in factored(q, spend)[1])):
        marks = norm(p, definitions, spend)
        if marks is None:
            marks = [f for f, _ in factored(annihilator(p, definitions, spend)[0], spend)[1]]
        found += [f for f in marks if f not in found]
    return found
