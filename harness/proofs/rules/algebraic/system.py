"""The goal of the algebraic rules: that some sign conditions on polynomials have no solution."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from harness.formulas.roots import RealRoot
from harness.proofs.certificate import require
from harness.proofs.rules.algebraic.definitions import Constant, Definition, Radical, free_variables
from harness.proofs.rules.algebraic.points import Point
from harness.proofs.rules.algebraic.polynomials import (
    Factored,
    Meter,
    Polynomial,
    Powers,
    Ring,
    at_ratio,
    coefficients,
    composed,
    degree,
    expanded,
    factored,
    factoring_cost,
    raised,
    ring_of,
    unmetered,
    variables,
    widened,
)
from harness.proofs.rules.algebraic.signs import (
    ANY,
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    Signs,
    evident,
    of_product,
    sign,
    times,
)


@dataclass(frozen=True)
class Constraint:
    """A product of powers of polynomials has one of these signs."""

    powers: Powers
    signs: Signs

    @property
    def factors(self) -> list[Polynomial]:
        return [f for f, _ in self.powers]

    @property
    def is_strict(self) -> bool:
        return 0 not in self.signs

    def fails_at(self, point: Point) -> bool:
        """Whether it is certainly defined and false there."""
        found = [(point.sign(f), n) for f, n in self.powers]
        known = [(frozenset({s}), n) for s, n in found if s is not None]
        return len(known) == len(found) and not of_product(known) & self.signs


def constraint(powers: Iterable[tuple[Polynomial, int]], signs: Signs, spend: Meter) -> Constraint:
    """That a product of any polynomials has one of these signs."""
    factors: list[tuple[Polynomial, int]] = []
    scale = 1
    for p, n in powers:
        constant, found = factored(p, spend) if n else (1, ())
        scale *= sign(constant) ** n
        factors += [(f, m * n) for f, m in found]
    if not scale:
        return Constraint((), ANY if 0 in signs else frozenset())
    return Constraint(tuple(factors), times(signs, scale))


@dataclass(frozen=True)
class System:
    """No real point meets the constraints and the definitions together."""

    ring: Ring
    constraints: tuple[Constraint, ...] = ()
    definitions: tuple[Definition, ...] = ()
    # Neither of these bears on the meaning. `history` lists the substitutions made so far.
    spend: Meter = field(default=unmetered, compare=False)
    history: tuple[dict[int, tuple[Polynomial, Polynomial]], ...] = field(default=(), compare=False)

    @cached_property
    def free(self) -> list[int]:
        factors = [f for c in self.constraints for f in c.factors]
        radicands = [p for d in self.definitions for p in d.parts]
        return sorted(free_variables(self.definitions, *factors, *radicands))

    @cached_property
    def defined(self) -> set[int]:
        return {d.variable for d in self.definitions}

    @cached_property
    def variable_signs(self) -> list[Signs]:
        return [self._stated(x) for x in self.ring.gens()]

    def _stated(self, f: Polynomial) -> Signs:
        return next((c.signs for c in self.constraints if c.powers == ((f, 1),)), ANY)

    def signs_of(self, p: Polynomial) -> Signs:
        """The signs that p may have, from what is stated or evident of its factors."""
        return self.signs_of_factored(factored(p, self.spend)) & evident(p, self.variable_signs)

    def signs_of_factored(self, p: Factored) -> Signs:
        signs = [(self._stated(f) & evident(f, self.variable_signs), n) for f, n in p[1]]
        return times(of_product(signs), sign(p[0]))

    def product(self, c: Constraint) -> Polynomial:
        return expanded(c.powers, self.ring, self.spend)

    def equation(self, position: int) -> Polynomial:
        require(self.constraints[position].signs == ZERO, "the constraint is not an equation")
        return self.product(self.constraints[position])

    def own(self, *polynomials: Polynomial) -> None:
        """An argument in another ring could capture a variable that is meant to be new."""
        fit = (p.context() is self.ring for p in polynomials)
        require(all(fit), "an argument is not a polynomial in the system's variables")

    def given(self, p: Polynomial, signs: Signs) -> System:
        return self.given_product([(p, 1)], signs)

    def given_product(self, powers: Iterable[tuple[Polynomial, int]], signs: Signs) -> System:
        return replace(self, constraints=(*self.constraints, constraint(powers, signs, self.spend)))

    def without(self, position: int) -> System:
        kept = list(self.constraints)
        del kept[position]
        return replace(self, constraints=tuple(kept))

    def with_variable(self) -> System:
        """The new variable is the last of the ring."""
        ring = ring_of(self.ring.nvars() + 1)
        constraints = tuple(
            Constraint(tuple((widened(f, ring), n) for f, n in c.powers), c.signs)
            for c in self.constraints
        )
        definitions = tuple(d.mapped(lambda p: widened(p, ring)) for d in self.definitions)
        return replace(self, ring=ring, constraints=constraints, definitions=definitions)

    def with_radical(self, radical: Radical, position: int) -> System:
        """With a definition at this position, and the constraints that it implies."""
        definitions = (*self.definitions[:position], radical, *self.definitions[position:])
        return replace(self.given_domain(radical), definitions=definitions)

    def with_root(self, v: int, root: RealRoot) -> System:
        """With an algebraic number for a free variable."""
        if root.low == root.high:
            return self.with_images({v: self.ring.constant(root.low)})
        return replace(self, definitions=(Constant(v, root), *self.definitions))

    def given_domain(self, radical: Radical) -> System:
        system = self.given(self.ring.gen(radical.variable), NONNEGATIVE)
        system = system.given(radical.bottom, NONZERO)
        return system.given_product([(radical.top, 1), (radical.bottom, 1)], NONNEGATIVE)

    def with_ratio(self, v: int, top: Polynomial, bottom: Polynomial) -> System:
        """With top/bottom for a variable. The caller shows that bottom ≠ 0."""

        def change(p: Polynomial) -> tuple[Polynomial, int]:
            return at_ratio(coefficients(p, v), top, bottom, self.spend), max(degree(p, v), 0)

        return self._changed({v: (top, bottom)}, change, bottom).given(bottom, NONZERO)

    def with_images(self, images: dict[int, Polynomial]) -> System:
        """With polynomials for several variables at once."""
        each, one = (
            [images.get(v, x) for v, x in enumerate(self.ring.gens())],
            self.ring.constant(1),
        )
        ratios = {v: (image, one) for v, image in images.items()}
        return self._changed(ratios, lambda p: (composed(p, each, self.spend), 0), one)

    def _changed(
        self,
        ratios: dict[int, tuple[Polynomial, Polynomial]],
        change: Callable[[Polynomial], tuple[Polynomial, int]],
        bottom: Polynomial,
    ) -> System:
        """`change` gives (q, n) for a polynomial that becomes q/bottomⁿ."""
        constraints = []
        for c in self.constraints:
            if not variables(*c.factors).isdisjoint(ratios):
                changed = [(*change(f), n) for f, n in c.powers]
                parity = sum(m * n for _, m, n in changed) % 2
                powers = [(f, n) for f, _, n in changed] + [(bottom, parity)]
                c = constraint(powers, c.signs, self.spend)
            constraints.append(c)
        definitions, denominators = [], []
        for d in self.definitions:
            if isinstance(d, Radical) and not variables(*d.parts).isdisjoint(ratios):
                (above, m), (below, n) = change(d.top), change(d.bottom)
                above *= raised(bottom, max(n - m, 0), self.spend)
                below *= raised(bottom, max(m - n, 0), self.spend)
                denominators.append(constraint([(below, 1)], NONZERO, self.spend))
                self.spend(2 * factoring_cost(above))
                common = above.gcd(below) if below else below**0
                d = replace(d, top=above / common, bottom=below / common)
            definitions.append(d)
        all_constraints, history = (*constraints, *denominators), (*self.history, ratios)
        return System(self.ring, all_constraints, tuple(definitions), self.spend, history)

    def oriented(self, position: int) -> Polynomial:
        """The polynomial that an inequality says is ≥ 0 or > 0."""
        c = self.constraints[position]
        require(len(c.signs & NONZERO) == 1, "the constraint is not an inequality")
        return self.product(c) if c.signs & POSITIVE else -self.product(c)
