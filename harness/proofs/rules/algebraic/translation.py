"""From a goal to systems of polynomial sign conditions."""

from collections.abc import Sequence
from math import lcm

from flint import arb, ctx, fmpq

from harness.formulas import balls
from harness.formulas.expression import Expression, TooLarge, parts
from harness.formulas.roots import isolated_roots
from harness.proofs.goal import ALLOWED, Condition, Goal
from harness.proofs.rules.algebraic.definitions import Radical
from harness.proofs.rules.algebraic.polynomials import (
    Meter,
    Polynomial,
    degree,
    in_variable,
    multiplied,
    raised,
    ring_of,
    unmetered,
)
from harness.proofs.rules.algebraic.signs import NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE, Signs
from harness.proofs.rules.algebraic.simplification import unsettled
from harness.proofs.rules.algebraic.system import System

Ratio = tuple[Polynomial, Polynomial]

MOST_INDEX = 120
MOST_CASES = 2000
BOUND_BITS = 64
_RATIONAL = ("polynomial", "add", "mul", "where", "undefined")


def as_polynomials(goal: Goal, kept: Sequence[int]) -> list[System]:
    """A counterexample meets the kept hypotheses and the negated conclusion, and all are defined.

    So it solves one of these systems, of which there is one for each way through the `where`s.
    A radical, an absolute value or a maximum becomes a defined variable. Any other part that is
    not rational becomes a free variable, with bounds if some are known. Integers count as reals.
    """
    return Translation(goal, kept, unmetered).systems()


def is_algebraic(node: Expression) -> bool:
    """Whether the outermost operation is translated exactly."""
    if node.op == "power":
        return (exponent := node.args[1].rational) is not None and exponent.q <= MOST_INDEX
    return node.op in (*_RATIONAL, "abs", "max", "root")


class _Fork(Exception):
    """A `where` has been met whose branch is yet to be chosen."""


class Translation:
    def __init__(self, goal: Goal, kept: Sequence[int], spend: Meter) -> None:
        self.spend, self.names = spend, goal.variables
        self.conditions = [*(goal.hypotheses[k] for k in kept), goal.conclusion.negated()]
        self.indices: dict[Expression, int] = {}  # roots of one base are powers of one radical
        slots: dict[Expression, None] = {}
        for node in (node for c in self.conditions for node in parts(c.expression)):
            if node.op == "power" and is_algebraic(node):
                base, q = node.args[0], int(node.args[1].polynomial[0].q)
                self.indices[base] = lcm(self.indices.get(base, 1), q)
                slots |= {node: None} if q > 1 else {}
            elif node.op not in _RATIONAL:
                slots[node] = None
        self.slots = {node: v for v, node in enumerate(slots, len(self.names))}
        self.ring = ring_of(max(1, len(self.names) + len(slots)))
        self.one = self.ring.constant(1)

    def systems(self) -> list[System]:
        pending: list[dict[Expression, bool]] = [{}]
        found: list[System] = []
        for _ in range(MOST_CASES):
            if not pending:
                return found
            self.choices = pending.pop()
            self.system = System(self.ring, spend=self.spend)
            self.known: dict[Expression, Ratio] = {}
            self.radicals: dict[Expression, Polynomial] = {}
            try:
                for condition in self.conditions:
                    self._impose(condition)
                found += unsettled(self.system)
            except _Fork as fork:
                if unsettled(self.system):
                    pending += [self.choices | {fork.args[0]: way} for way in (False, True)]
        raise TooLarge("there are too many cases")

    def _impose(self, condition: Condition) -> None:
        self._assume(self.ratio(condition.expression), ALLOWED[condition.sign])

    def _assume(self, ratio: Ratio, signs: Signs) -> None:
        self.system = self.system.given_product([(p, 1) for p in ratio], signs)

    def ratio(self, node: Expression) -> Ratio:
        """It is called only on parts that must be defined. The denominator is never 0 there."""
        if node not in self.known:
            self.spend(0.01)
            top, bottom = self._translated(node)
            if not bottom.is_constant():
                self.spend((len(top) + len(bottom)) / 500)
                common = top.gcd(bottom)
                top, bottom = top / common, bottom / common
            self.known[node] = top, bottom
        return self.known[node]

    def _translated(self, node: Expression) -> Ratio:
        if not is_algebraic(node):
            return self._unknown(node), self.one
        match node.op:
            case "polynomial":
                x = self.ring.gen(self.names.index(node.name)) if node.name else self.one
                return in_variable(node.polynomial, x), self.one
            case "undefined":
                self._assume((self.one, self.one), frozenset())
                return self.one, self.one
            case "root":
                root = isolated_roots([node.polynomial])[node.args[0].integer or 0]
                if root.low == root.high:
                    return self.one * root.low, self.one
                self.system = self.system.with_root(self.slots[node], root)
                return self.ring.gen(self.slots[node]), self.one
            case "where":
                return self.ratio(node.args[1 if self._is_positive(node.args[0]) else 2])
            case "power":
                return self._power(node)
        u, *others = map(self.ratio, node.args)
        match node.op:
            case "add":
                return self._sum(u, others[0])
            case "mul":
                (a, b), (c, d) = u, others[0]
                return multiplied(a, c, self.spend), multiplied(b, d, self.spend)
            case "abs":
                return self._size(node, u)
        top, bottom = self._size(node, self._sum(u, (-others[0][0], others[0][1])))
        top, bottom = self._sum(self._sum(u, others[0]), (top, bottom))
        return top / 2, bottom  # max(u, w) = (u + w + |u − w|)/2

    def _sum(self, first: Ratio, second: Ratio) -> Ratio:
        (a, b), (c, d), spend = first, second, self.spend
        if b == d:
            return a + c, b
        return multiplied(a, d, spend) + multiplied(c, b, spend), multiplied(b, d, spend)

    def _is_positive(self, test: Expression) -> bool:
        top, bottom = self.ratio(test)
        if top.is_constant() and bottom.is_constant():
            return bool(top) and (top * bottom).coefficient(0) > 0
        if test not in self.choices:
            raise _Fork(test)
        self._assume((top, bottom), POSITIVE if self.choices[test] else NONPOSITIVE)
        return self.choices[test]

    def _radical(self, node: Expression, index: int, radicand: Ratio) -> Polynomial:
        radical = Radical(self.slots[node], index, *radicand)
        self.system = self.system.with_radical(radical, len(self.system.definitions))
        return self.ring.gen(radical.variable)

    def _size(self, node: Expression, u: Ratio) -> Ratio:
        squares = raised(u[0], 2, self.spend), raised(u[1], 2, self.spend)
        return self._radical(node, 2, squares), self.one

    def _power(self, node: Expression) -> Ratio:
        base, exponent = node.args[0], node.args[1].polynomial[0]
        top, bottom = self.ratio(base)
        if exponent.q > 1:
            if base not in self.radicals:
                self.radicals[base] = self._radical(node, self.indices[base], (top, bottom))
            top, bottom, exponent = self.radicals[base], self.one, exponent * self.indices[base]
        if exponent < 0:
            top, bottom = self._inverse(top, bottom)
        n = abs(int(exponent.p))
        return raised(top, n, self.spend), raised(bottom, n, self.spend)

    def _inverse(self, top: Polynomial, bottom: Polynomial) -> Ratio:
        self._assume((top, self.one), NONZERO)
        if not top:
            return self.one, self.one  # in a system that is now contradictory
        # 1/r = rᵏ⁻¹/rᵏ keeps a sum of such terms linear in its radicals.
        for r in self.system.definitions:
            if isinstance(r, Radical) and r.top and degree(top.term_content(), r.variable) > 0:
                x = self.ring.gen(r.variable)
                top, bottom = top / x * r.top, bottom * x ** (r.index - 1) * r.bottom
                self._assume((r.top, self.one), NONZERO)
        return bottom, top

    def _unknown(self, node: Expression) -> Polynomial:
        x = self.ring.gen(self.slots[node])
        if node.op == "exp" or (node.op == "power" and (node.args[0].rational or 0) > 0):
            self._assume((x, self.one), POSITIVE)
        if not node.varies:
            for side, bound in zip((1, -1), self._bounds(node), strict=False):
                self._assume((side * (x - bound), self.one), POSITIVE)
        elif node.op in ("sin", "cos", "erf"):
            for side in (1, -1):
                self._assume((1 + side * x, self.one), NONNEGATIVE)
        return x

    def _bounds(self, node: Expression) -> list[fmpq]:
        """Strict bounds on a constant, or none."""
        self.spend(node.size / 20)
        try:
            with ctx.workprec(2 * BOUND_BITS):
                scaled = arb(balls.value(node, {})) * 2**BOUND_BITS
                if not abs(scaled) < 2**1000:
                    return []
                low, high = scaled.lower().floor(), scaled.upper().ceil()
                ends = low.unique_fmpz(), high.unique_fmpz()
        except balls.Undefined:
            return []
        if None in ends:
            return []
        return [fmpq(ends[0] - 1, 2**BOUND_BITS), fmpq(ends[1] + 1, 2**BOUND_BITS)]
