"""What is done to every system that a rule leaves. It keeps each solution."""

from dataclasses import replace

from harness.proofs.rules.algebraic.definitions import Radical, reduced
from harness.proofs.rules.algebraic.points import Point
from harness.proofs.rules.algebraic.polynomials import Factored, Polynomial, expanded, variables
from harness.proofs.rules.algebraic.signs import (
    ANY,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    ZERO,
    Signs,
    evident,
    of_product,
    times,
)
from harness.proofs.rules.algebraic.system import Constraint, System, constraint


class _Absurd(Exception):
    """The constraints contradict one another."""


def unsettled(*cases: System) -> list[System]:
    """The cases, simplified, but for those that are plainly contradictory."""
    left = []
    for system in cases:
        try:
            left.append(_simplified(system))
        except _Absurd:
            continue
    return left


def _simplified(system: System) -> System:
    while True:
        factors = [f for c in system.constraints for f in c.factors]
        system.spend(0.1 + len(factors) * (0.02 + system.ring.nvars() / 250 + len(factors) / 2000))
        system = _Facts(system).propagated()
        simpler = without_a_radical(system) or _with_lower_powers(system)
        if simpler is None:
            return system
        system = simpler


def _with_lower_powers(system: System) -> System | None:
    """Replaces rᵏ by its value. A quotient has the sign of the product."""
    constraints = list(system.constraints)
    for position, c in enumerate(constraints if system.definitions else []):
        powers = []
        for f, n in c.powers:
            lower, divisors = reduced(f, system.definitions, system.spend)
            powers += [(lower, n), *((d, m * n % 2) for d, m in divisors)]
        if tuple(powers) != c.powers:
            constraints[position] = constraint(powers, c.signs, system.spend)
    changed = replace(system, constraints=tuple(constraints))
    return None if changed.constraints == system.constraints else changed


def without_a_radical(system: System) -> System | None:
    """Replaces a radical that repeats an earlier one, or whose root can be taken."""
    radicals = [d for d in system.definitions if isinstance(d, Radical)]
    system.spend(len(radicals) ** 2 * sum(len(r.top) for r in radicals) / 20_000)
    for count, r in enumerate(radicals):
        value = _rational_value(system, r)
        for s in radicals[:count]:
            if not value and s.index == r.index and s.top * r.bottom == r.top * s.bottom:
                value = system.ring.gen(s.variable), system.ring.constant(1)
        if value:
            others = tuple(d for d in system.definitions if d is not r)
            rest = replace(system.given_domain(r), definitions=others)
            return rest.with_ratio(r.variable, *value)
    return None


def _rational_value(system: System, r: Radical) -> tuple[Polynomial, Polynomial] | None:
    if system.signs_of_factored(r.factored_parts[0]) == ZERO:
        return system.ring.constant(0), system.ring.constant(1)
    if r.exact_root:
        signs = of_product((system.signs_of_factored(part), 1) for part in r.exact_root)
        if signs <= NONNEGATIVE or signs <= NONPOSITIVE:
            u, w = (c * expanded(powers, system.ring, system.spend) for c, powers in r.exact_root)
            return (u if signs <= NONNEGATIVE else -u), w
    return None


class _Facts:
    """What is known of the sign of each factor. It only ever narrows."""

    def __init__(self, system: System) -> None:
        self.system, self.changed = system, True
        self.factors: list[Polynomial] = list(system.ring.gens())
        self.signs: list[Signs] = [ANY] * len(self.factors)
        self.variable_count = len(self.factors)
        self.evident: dict[int, tuple[list[Signs], Signs]] = {}
        self.constant_variables: set[int] = set()
        for d in system.definitions:
            if variables(*d.parts) <= self.constant_variables:
                self.constant_variables.add(d.variable)
        constants = [d for d in system.definitions if d.variable in self.constant_variables]
        self.constants = Point({}, constants, system.spend)

    def propagated(self) -> System:
        products = list(self.system.constraints)
        for v in self.constant_variables:
            self._narrow(v, self._evident(v))
        while self.changed:
            self.changed = False
            products = [left for c in products for left in self._used(c)]
            for position in range(self.variable_count, len(self.factors)):
                self._narrow(position, self._evident(position))
                products += [p for c in self._vanishing_terms(position) for p in self._used(c)]
            for r in self.system.definitions:
                if isinstance(r, Radical) and self._is_nonzero(r.factored_parts[0]):
                    self._narrow(r.variable, NONZERO)
        facts = [
            Constraint(((f, 1),), signs)
            for position, (f, signs) in enumerate(zip(self.factors, self.signs, strict=True))
            if signs != ANY and (position < self.variable_count or not self._is_implied(position))
        ]
        distinct = [c for k, c in enumerate(products) if c not in products[:k]]
        return replace(self.system, constraints=(*facts, *distinct))

    def _position(self, f: Polynomial) -> int:
        if f not in self.factors:
            self.factors.append(f)
            self.signs.append(self._evident(len(self.signs)))
        return self.factors.index(f)

    def _is_implied(self, position: int) -> bool:
        return self._evident(position) <= self.signs[position]

    def _evident(self, position: int) -> Signs:
        """The sign of a constant, or what the signs of the variables show."""
        f, variable_signs = self.factors[position], self.signs[: self.variable_count]
        if position not in self.evident or self.evident[position][0] != variable_signs:
            self.evident[position] = variable_signs, self._exact(f) or evident(f, variable_signs)
        return self.evident[position][1]

    def _exact(self, f: Polynomial) -> Signs | None:
        if not self.constant_variables or not variables(f) <= self.constant_variables:
            return None
        found = self.constants.sign(f)
        return None if found is None else frozenset({found})

    def _is_nonzero(self, p: Factored) -> bool:
        return bool(p[0]) and all(0 not in self.signs[self._position(f)] for f, _ in p[1])

    def _narrow(self, position: int, signs: Signs) -> None:
        if not self.signs[position] <= signs:
            self.signs[position] &= signs
            self.changed = True
        if not self.signs[position]:
            raise _Absurd

    def _used(self, c: Constraint) -> list[Constraint]:
        """Learns from a constraint, and gives what remains of it."""
        exponents: dict[int, int] = {}
        for f, n in c.powers:
            position = self._position(f)
            exponents[position] = 2 - (exponents.get(position, 0) + n) % 2
            if c.is_strict:
                self._narrow(position, NONZERO)
        possible = of_product((self.signs[position], n) for position, n in exponents.items())
        if not possible & c.signs:
            raise _Absurd
        if possible <= c.signs:
            return []
        signs, left = possible & c.signs, []
        for position, n in exponents.items():
            own = of_product([(self.signs[position], n)])
            if len(own) == 1:  # not 0, or the product would have been settled
                signs = times(signs, min(own))
            elif 0 in own or signs not in (ZERO, NONZERO):
                left.append((position, n))
        if len(left) == 1:
            position, n = left[0]
            self._narrow(position, frozenset(s for s in ANY if s**n in signs))
            return []
        return [Constraint(tuple((self.factors[position], n) for position, n in left), signs)]

    def _vanishing_terms(self, position: int) -> list[Constraint]:
        """Terms of one sign that add up to 0 are each 0."""
        f, gens = self.factors[position], self.factors
        variable_signs = self.signs[: self.variable_count]
        if self.signs[position] != ZERO or evident(f, variable_signs) >= NONZERO:
            return []
        terms = (self.system.ring.term(exp_vec=monomial) for monomial in f.monoms())
        return [Constraint(tuple((gens[v], 1) for v in sorted(variables(t))), ZERO) for t in terms]
