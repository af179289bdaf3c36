"""Expression trees over a few primitives, with rational polynomials folded exactly."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction

from flint import fmpq, fmpq_poly

MAX_POWER = 1000
MAX_NUMBER_BITS = 20_000
MAX_SIZE = 50_000
MAX_DEPTH = 250


@dataclass(frozen=True, eq=False)
class Expression:
    """A primitive applied to arguments.

    The leaves are `polynomial`, `pi` and `undefined`. The analytic primitives are `add`, `mul`,
    `power` (with a constant exponent), `exp`, `log`, `sin`, `cos`, `atan` and `erf`. Those that
    switch are `max`, `floor` and `where(u, a, b)`, which is a where u > 0 and b elsewhere.
    """

    op: str
    args: tuple[Expression, ...] = ()
    polynomial: fmpq_poly = field(default_factory=fmpq_poly)
    size: int = 1
    depth: int = 1
    varies: bool = False
    switches: bool = False

    @property
    def rational(self) -> fmpq | None:
        """The value, if this is a rational constant."""
        return self.polynomial[0] if self.op == "polynomial" and not self.varies else None

    @property
    def integer(self) -> int | None:
        """The value, if this is an integer constant."""
        value = self.rational
        return int(value.p) if value is not None and value.q == 1 else None

    def __add__(self, other: Expression | int) -> Expression:
        return apply("add", self, number(other))

    def __mul__(self, other: Expression | int) -> Expression:
        return apply("mul", self, number(other))

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> Expression:
        return self * -1

    def __sub__(self, other: Expression | int) -> Expression:
        return self + -other

    def __rsub__(self, other: int) -> Expression:
        return -self + other

    def __truediv__(self, other: Expression | int) -> Expression:
        return self * number(other) ** -1

    def __rtruediv__(self, other: int) -> Expression:
        return self**-1 * other

    def __pow__(self, other: Expression | int) -> Expression:
        exponent = number(other)
        if self is E:
            return apply("exp", exponent)
        if exponent.varies:
            return apply("exp", exponent * apply("log", self))
        ratio = exponent.rational
        if ratio is not None and ratio.q > 1 and ratio.q % 2:  # an odd root of a negative is real
            mirrored = apply("power", -self, exponent) * (-1 if ratio.p % 2 else 1)
            return apply("where", self, apply("power", self, exponent), mirrored)
        return apply("power", self, exponent)


def polynomial(value: fmpq_poly) -> Expression:
    """A leaf that holds a rational polynomial."""
    _check_polynomial_size(value, 1)
    return Expression("polynomial", polynomial=value, varies=value.degree() > 0)


def number(value: Expression | Fraction | float) -> Expression:
    """An exact constant. An expression passes through."""
    if isinstance(value, Expression):
        return value
    return polynomial(fmpq_poly([fmpq(*value.as_integer_ratio())]))


def apply(op: str, *args: Expression) -> Expression:
    """A primitive applied to arguments, evaluated at once where that is exact."""
    if op == "where" and args[0].rational is not None:
        return args[1] if args[0].rational > 0 else args[2]
    if all(arg.op == "polynomial" for arg in args):
        folded = _fold(op, *args)
        if folded is not None:
            return polynomial(folded)
    if op == "power" and abs(args[1].rational or 0) > MAX_POWER:
        raise ValueError(f"an exponent is above the limit of {MAX_POWER}")
    size = 1 + sum(arg.size for arg in args)
    depth = 1 + max(arg.depth for arg in args)
    if size > MAX_SIZE or depth > MAX_DEPTH:
        raise ValueError(
            f"the expression is past the limit of {MAX_SIZE} operations, {MAX_DEPTH} deep"
        )
    return Expression(
        op,
        args,
        size=size,
        depth=depth,
        varies=any(arg.varies for arg in args),
        switches=op in ("where", "max", "floor") or any(arg.switches for arg in args),
    )


def _fold(op: str, *args: Expression) -> fmpq_poly | None:
    first, last = args[0].polynomial, args[-1].polynomial
    if op == "add":
        return first + last
    if op == "mul":
        return first * last
    if op == "power" and (n := args[1].integer) is not None:
        _check_polynomial_size(first, abs(n))
        if n >= 0:
            return first**n
        if first.is_zero():
            raise ValueError("the expression divides by zero")
        if not args[0].varies:
            return fmpq_poly([first[0] ** n])
    return None


def _check_polynomial_size(base: fmpq_poly, power: int) -> None:
    """Refuse base^power before computing it."""
    if base.degree() * power > MAX_POWER:
        raise ValueError(f"a power of the variable is above the limit of {MAX_POWER}")
    if max(base.numer().height_bits(), base.denom().bit_length()) * power > MAX_NUMBER_BITS:
        raise ValueError(f"a number in the expression is past the limit of {MAX_NUMBER_BITS} bits")


ZERO, ONE = number(0), number(1)
X = polynomial(fmpq_poly([0, 1]))
PI = Expression("pi")
E = apply("exp", ONE)
UNDEFINED = Expression("undefined", varies=True, switches=True)
