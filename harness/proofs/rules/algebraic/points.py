"""Exact signs at a point whose coordinates are algebraic numbers."""

from collections.abc import Mapping
from math import prod

from flint import arb, ctx, fmpq

from harness.formulas.roots import RealRoot
from harness.proofs.rules.algebraic.definitions import (
    Constant,
    Definition,
    Definitions,
    Radical,
    annihilator,
    reduced,
)
from harness.proofs.rules.algebraic.polynomials import Meter, Polynomial, variables
from harness.proofs.rules.algebraic.signs import sign

Coordinates = Mapping[int, fmpq | RealRoot]

PRECISIONS = (64, 256, 1024, 4096, 16384)


class Point:
    """Values of free variables, with those that follow for the defined ones."""

    def __init__(self, coordinates: Coordinates, definitions: Definitions, spend: Meter) -> None:
        self.spend = spend
        self.rationals: dict[int, fmpq] = {}
        self.definitions: dict[int, Definition] = {}
        for v, x in coordinates.items():
            if isinstance(x, RealRoot) and x.low != x.high:
                self.definitions[v] = Constant(v, x)
            else:
                self.rationals[v] = x.low if isinstance(x, RealRoot) else x
        self.definitions |= {d.variable: d.mapped(self._specialised) for d in definitions}
        self._inputs = {d.variable: variables(*d.parts) for d in definitions}
        self._signs: dict[int, int | None] = {}
        self._balls: dict[tuple[int, int], arb] = {}

    def sign(self, p: Polynomial) -> int | None:
        """None if p is undefined here, has a variable with no value, or is too hard to tell."""
        # Every radical counts, even one whose coefficient vanishes here.
        if not all(self._is_defined(v) for v in variables(p)):
            return None
        self.spend(0.02 + len(p) / 1500)
        p = self._specialised(p)
        if p.is_constant():
            return sign(p.coefficient(0)) if p else 0
        gap = None
        for precision in PRECISIONS:
            with ctx.workprec(precision):
                value = self.ball(p)
                if value > 0 or value < 0:
                    return 1 if value > 0 else -1
                if precision > PRECISIONS[0]:
                    gap = gap or self._least_nonzero_size(p)
                    if abs(value) < gap:
                        return 0
        return None

    def ball(self, p: Polynomial) -> arb:
        """The value of a polynomial that is defined here, at the current precision."""
        values = {v: self._value(v) for v in variables(p)}
        self.spend(len(p) * (1 + ctx.prec / 1000) / 200)
        terms = zip(p.monoms(), p.coeffs(), strict=True)
        return sum(
            (prod((x ** m[v] for v, x in values.items()), start=c) for m, c in terms), arb(0)
        )

    def _specialised(self, p: Polynomial) -> Polynomial:
        return p.subs(self.rationals) if self.rationals else p

    def _is_defined(self, v: int) -> bool:
        definition = self.definitions.get(v)
        if not isinstance(definition, Radical):
            return definition is not None or v in self.rationals
        if not all(map(self._is_defined, self._inputs[v])):
            return False
        if v not in self._signs:
            top, bottom = self.sign(definition.top), self.sign(definition.bottom)
            fits = top is not None and bottom and top * bottom >= 0
            self._signs[v] = top and 1 if fits else None
        return self._signs[v] is not None

    def _value(self, v: int) -> arb:
        if (v, ctx.prec) not in self._balls:
            definition = self.definitions.get(v)
            if definition is None:
                value = arb(self.rationals[v])
            elif isinstance(definition, Constant):
                size = definition.root.polynomial.degree() * ctx.prec
                self.spend(0.05 + (size / 2500) ** 1.4)
                value = definition.root.ball()
            elif self._signs[v]:
                ratio = self.ball(definition.top) / self.ball(definition.bottom)
                value = ratio.root(definition.index) if ratio > 0 else arb.nan()
            else:
                value = arb(0)
            self._balls[v, ctx.prec] = value
        return self._balls[v, ctx.prec]

    def _least_nonzero_size(self, p: Polynomial) -> fmpq:
        """Cauchy's bound: a root of Σ cₖtᵏ has size above |c₀|/(2 max |cₖ|)."""
        definitions = list(self.definitions.values())
        constants = [d for d in definitions if isinstance(d, Constant)]
        relation = annihilator(reduced(p, constants, self.spend)[0], definitions, self.spend)
        sizes = [abs(c.coefficient(0)) for c in relation if c]
        return sizes[0] / (2 * max(sizes))
