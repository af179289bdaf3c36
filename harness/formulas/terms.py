"""A formula as it was written, which can be printed again, and its meaning as an expression."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import pairwise

from flint import fmpz

from harness.formulas import vocabulary
from harness.formulas.expression import (
    ZERO,
    Expression,
    TooLarge,
    apply,
    combined,
    number,
    variable,
)

MAX_POWER = 10_000
RANGED = ("sum", "prod")


@dataclass(frozen=True)
class Term:
    """`op` is the name of a function, or one of these:

    | `op` | `text` | `args` |
    |---|---|---|
    | `number`, `variable`, `constant` | a decimal, or a name | |
    | `+`, `*` | | two or more |
    | `-` | | one |
    | `/`, `^` | | two |
    | `chain` | its signs, as in `< <=` | what they compare |
    | `sum`, `prod` | | the term, its variable, and the two ends |
    """

    op: str
    args: tuple[Term, ...] = ()
    text: str = ""

    @cached_property
    def expression(self) -> Expression:
        """Decimals are exact, and a condition is 1 where it holds and 0 elsewhere."""
        return _meaning(self, [arg.expression for arg in self.args])

    @cached_property
    def variables(self) -> frozenset[str]:
        """The free ones."""
        if self.op == "variable":
            return frozenset([self.text])
        scopes = [arg.variables for arg in self.args]
        if self.op in RANGED:
            scopes[:2] = [scopes[0] - scopes[1]]
        return frozenset().union(*scopes)

    @property
    def is_condition(self) -> bool:
        return self.op in ("chain", "and", "or", "not")

    def links(self) -> Iterator[Term]:
        """The comparisons of a chain, one by one."""
        for sign, sides in zip(self.text.split(), pairwise(self.args), strict=True):
            yield Term("chain", sides, sign)

    def replaced(self, name: str, term: Term) -> Term:
        if name not in self.variables:
            return self
        args = tuple(arg.replaced(name, term) for arg in self.args)
        return term if self.op == "variable" else Term(self.op, args, self.text)

    def parts(self) -> Iterator[Term]:
        yield self
        for arg in self.args:
            yield from arg.parts()


@lru_cache(maxsize=128)
def whole(n: int) -> Term:
    return Term("number", text=str(fmpz(n))) if n >= 0 else Term("-", (whole(-n),))


def exact(x: Fraction) -> Term:
    """As a short decimal if it is one, and else as a quotient."""
    if x < 0:
        return Term("-", (exact(-x),))
    if x.denominator == 1 and (x < 10**6 or x % 10**4):
        return whole(x.numerator)
    text = f"{(Decimal(x.numerator) / x.denominator).normalize():g}".replace("e+", "e")
    is_decimal = Fraction(text) == x
    if x.denominator == 1 and not is_decimal:
        return whole(x.numerator)
    return (
        Term("number", text=text)
        if is_decimal
        else Term("/", (whole(x.numerator), whole(x.denominator)))
    )


def compared(left: Term, sign: str, right: Term) -> Term:
    return Term("chain", (left, right), sign)


def within_limits(term: Term) -> Expression:
    """The meaning of what a user typed, unless that is too large to work with."""
    for part in term.parts():
        is_power = part.op in ("^", "pow") and part.expression.op == "power"
        if is_power and _is_above(part.args[1].expression, MAX_POWER):
            raise TooLarge(f"an exponent is above the limit of {MAX_POWER}")
    return term.expression


def _meaning(term: Term, args: list[Expression]) -> Expression:
    match term.op:
        case "number":
            return number(Fraction(term.text))
        case "variable":
            return variable(term.text)
        case "constant":
            return vocabulary.CONSTANTS[term.text]
        case "+" | "*":
            return combined("add" if term.op == "+" else "mul", args)
        case "-":
            return -args[0]
        case "/" if args[1] is ZERO:
            raise ValueError("the expression divides by zero")
        case "/":
            return args[0] / args[1]
        case "^":
            return args[0] ** args[1]
        case "chain":
            links = zip(term.text.split(), pairwise(args), strict=True)
            return vocabulary.all_of(*(vocabulary.COMPARISONS[sign](*s) for sign, s in links))
        case "sum" | "prod":
            return apply(term.op, args[0], *args[2:], name=term.args[1].text)
        case "piecewise":
            return vocabulary.piecewise(*zip(args[::2], args[1::2], strict=True))
    return vocabulary.call(term.op, *args)


def _is_above(exponent: Expression, limit: int) -> bool:
    if exponent.rational is not None:
        return bool(abs(exponent.rational) > limit)
    # A power of integers stays unfolded only if it is huge.
    return exponent.op == "power" and all((arg.integer or 0) > 1 for arg in exponent.args)
