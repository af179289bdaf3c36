"""Derivatives by the usual rules."""

from functools import lru_cache

from flint import fmpq

from harness.formulas.expression import ONE, PI, ZERO, Expression, apply, polynomial


class NoDerivative(ValueError):
    """An expression has a part for which there is no rule."""


@lru_cache(maxsize=4096)
def derivative(f: Expression, name: str) -> Expression:
    """The derivative at each point near which f is defined, and at which the result is defined."""
    if name not in f.variables:
        return ZERO
    if f.op == "polynomial":
        return polynomial(f.polynomial.derivative(), name)
    if f.op == "sum" and not any(name in end.variables for end in f.args[1:]):
        return f.with_args([derivative(f.args[0], name), *f.args[1:]])
    terms = (
        _partial(f, position) * derivative(arg, name)
        for position, arg in enumerate(f.args)
        if name in arg.variables
    )
    return sum(terms, ZERO)


def _partial(f: Expression, position: int) -> Expression:
    """The derivative of the primitive by one of its arguments."""
    u = f.args[0]
    match f.op:
        case "add":
            return ONE
        case "mul":
            return f.args[1 - position]
        case "power":
            return f * apply("log", u) if position else f.args[1] * u ** (f.args[1] - 1)
        case "exp":
            return f
        case "log":
            return 1 / u
        case "sin":
            return apply("cos", u)
        case "cos":
            return -apply("sin", u)
        case "atan":
            return 1 / (1 + u**2)
        case "asin":
            return (1 - u**2) ** fmpq(-1, 2)
        case "erf":
            return 2 * apply("exp", -(u**2)) * PI ** fmpq(-1, 2)
    raise NoDerivative(f"{f.name or f.op} cannot be differentiated here")
