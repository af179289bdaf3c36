"""One pass from the leaves of an expression to its normal form."""

from functools import reduce

from flint import fmpq

from harness.formulas.balls import Undefined
from harness.formulas.expression import (
    PI,
    UNDEFINED,
    Expression,
    apply,
    fresh_name,
    substituted,
    variable,
)
from harness.proofs.rules.analytic.normal_form import angles, powers
from harness.proofs.rules.analytic.normal_form.quotients import Quotient, Ring
from harness.proofs.rules.analytic.normal_form.rewriting import Notes, Rewriting
from harness.proofs.rules.analytic.regions import Region
from harness.proofs.rules.analytic.signs import NONPOSITIVE, POSITIVE

_MOST_SHIFT = 300


class Pass(Rewriting):
    def __init__(self, goal: Region, ring: Ring, notes: Notes) -> None:
        super().__init__(goal, ring, notes)
        self.known: dict[tuple[Expression, bool], Quotient] = {}

    def of(self, f: Expression) -> Quotient:
        key = f, self.is_evaluated
        if key not in self.known:
            self.ring.spend(8)
            self.known[key] = self._computed(f)
        return self.known[key]

    def _computed(self, f: Expression) -> Quotient:
        ring = self.ring
        match f.op:
            case "polynomial":
                return self._polynomial(f)
            case "undefined":
                raise Undefined("no case applies")
            case "where":
                return self._choice(f)
            case "sum" | "prod" | "integral":
                return self._binder(f)
            case "pi" | "root":
                return ring.atom(f)
        args = [self.of(arg) for arg in f.args]
        match f.op, args:
            case "add", [u, v]:
                return ring.add(u, v)
            case "mul", [u, v]:
                return ring.multiply(u, v)
            case "power", [u, v]:
                return powers.power(self, u, v)
            case "exp", [u]:
                return powers.exponential(self, u)
            case "log", [u]:
                return powers.logarithm(self, u)
            case (("sin" | "cos"), [u]):
                return angles.turn(self, u)[f.op == "cos"]
            case (("atan" | "asin" | "erf"), [u]):
                return angles.odd_function(self, f.op, u)
            case "abs", [u]:
                return self._absolute(u)
            case "max", [u, v]:
                gap = self._absolute(ring.add(u, v.scaled(-1)))
                return ring.add(ring.add(u, v), gap).scaled(fmpq(1, 2))
            case "rgamma", [u]:
                return self._reciprocal_gamma(u)
            case "floor", [u]:
                return self._floor(u)
        return ring.atom(f.with_args([ring.expression(arg) for arg in args]))

    def _polynomial(self, f: Expression) -> Quotient:
        if not f.name:
            return self.ring.constant(f.polynomial[0])
        x = powers.variable_power(self, variable(f.name)).top  # a monomial, so this is cheap
        self.ring.spend(2 * f.polynomial.length())
        return self.ring.whole(sum(c * x**k for k, c in enumerate(f.polynomial.coeffs()) if c))

    def _absolute(self, u: Quotient) -> Quotient:
        ring = self.ring
        c, factors = ring.factors(u)
        sizes = (ring.power(ring.whole(self.magnitude(p) if k % 2 else p), k) for p, k in factors)
        return reduce(ring.multiply, sizes, ring.constant(abs(c)))

    def _floor(self, u: Quotient) -> Quotient:
        """⌊w + n⌋ = ⌊w⌋ + n for an integer n."""
        if self.is_integer(u):
            return u
        rest, shift = powers.without_shift(self, u)
        if rest.rational is not None:
            return self.ring.constant(shift)
        return self.ring.add(self.ring.atom(apply("floor", rest)), self.ring.constant(shift))

    def _reciprocal_gamma(self, u: Quotient) -> Quotient:
        """1/Γ(u) = u/Γ(u + 1) everywhere. Shifting upwards only never divides by zero."""
        ring = self.ring
        rest, shift = powers.without_shift(self, u)
        if abs(shift) > _MOST_SHIFT:
            return ring.atom(apply("rgamma", ring.expression(u)))
        if rest.rational in (0, fmpq(1, 2)):  # Γ(1) = 1 and Γ(3/2) = √π/2
            top = 1
            result = ring.constant(1) if rest.rational == 0 else self.of(2 * PI ** fmpq(-1, 2))
        else:
            top = -self.notes.least(("rgamma", rest), -shift)
            result = ring.atom(apply("rgamma", rest + top))
        for j in range(top - shift):
            result = ring.multiply(result, ring.add(u, ring.constant(j)))
        for j in range(shift - top):  # only for a constant above 1
            result = result.scaled(1 / (fmpq(u.rational) - j - 1))
        return result

    def _choice(self, f: Expression) -> Quotient:
        test = self.ring.expression(self.of(f.args[0]))
        signs = self.signs(test) & self.signs(f.args[0])
        if signs <= POSITIVE or signs <= NONPOSITIVE:
            return self.of(f.args[1 if signs <= POSITIVE else 2])
        return self.ring.atom(apply("where", test, *map(self._unevaluated, f.args[1:])))

    def _binder(self, f: Expression) -> Quotient:
        """The bound variable gets a standard name, which nothing else has."""
        taken = f.variables.union(
            (span.name for span in self.goal.box),
            self.goal.integers,
            *(c.expression.variables for c in self.goal.conditions),
        )
        name = fresh_name("t" if f.op == "integral" else "k", taken)
        if f.op != "integral":
            self.integers.add(name)
        term = self._unevaluated(substituted(f.args[0], {f.name: variable(name)}))
        ends = (self.ring.expression(self.of(end)) for end in f.args[1:])
        return self.ring.atom(apply(f.op, term, *ends, name=name))

    def _unevaluated(self, f: Expression) -> Expression:
        """A part that may be undefined where the whole is not, so nothing is learned from it."""
        before, self.is_evaluated = self.is_evaluated, False
        try:
            return self.ring.expression(self.of(f))
        except Undefined:
            return UNDEFINED
        finally:
            self.is_evaluated = before
