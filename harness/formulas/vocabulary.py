"""The named functions and conditions that an expression may use, in terms of the primitives.

A condition is a function with values 0 and 1.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import partial, reduce

from harness.formulas.expression import (
    ONE,
    PI,
    UNDEFINED,
    ZERO,
    E,
    Expression,
    apply,
    combined,
    number,
)

_MOST_FACTORS = 50
HALF = number(Fraction(1, 2))
LEAK = number(Fraction(1, 100))
SELU_SCALE = number(Fraction("1.0507009873554804934193349852946"))
SELU_ALPHA = number(Fraction("1.6732632423543772848170429916717"))

exp, log, sin, cos, atan, erf, floor, where = (
    partial(apply, op) for op in ("exp", "log", "sin", "cos", "atan", "erf", "floor", "where")
)
asin, rgamma = partial(apply, "asin"), partial(apply, "rgamma")


def greater(a: Expression, b: Expression) -> Expression:
    return where(a - b, ONE, ZERO)


def at_least(a: Expression, b: Expression) -> Expression:
    return where(b - a, ZERO, ONE)


def negation(condition: Expression) -> Expression:
    return where(condition, ZERO, ONE)


def all_of(first: Expression, *others: Expression) -> Expression:
    return reduce(lambda a, b: where(where(a, b, ZERO), ONE, ZERO), others, first)


def any_of(first: Expression, *others: Expression) -> Expression:
    return reduce(lambda a, b: where(where(a, ONE, b), ONE, ZERO), others, first)


def piecewise(*cases: tuple[Expression, Expression]) -> Expression:
    """The value of the first (value, condition) pair whose condition holds."""
    return reduce(lambda rest, case: where(case[1], case[0], rest), reversed(cases), UNDEFINED)


def maximum(first: Expression, second: Expression, *others: Expression) -> Expression:
    return reduce(partial(apply, "max"), (second, *others), first)


def minimum(first: Expression, second: Expression, *others: Expression) -> Expression:
    return -maximum(-first, -second, *(-other for other in others))


def absolute(u: Expression) -> Expression:
    return apply("abs", u)


def heaviside(u: Expression, at_zero: Expression = HALF) -> Expression:
    return where(u, ONE, where(-u, ZERO, at_zero))


def clip(u: Expression, low: Expression, high: Expression) -> Expression:
    return minimum(maximum(u, low), high)


def sigmoid(u: Expression) -> Expression:
    return 1 / (1 + exp(-u))


def tanh(u: Expression) -> Expression:
    return 2 * sigmoid(2 * u) - 1


def softplus(u: Expression) -> Expression:
    # Each branch has a small exponential, which keeps ball arithmetic sharp for steep u.
    return where(u, u + log(1 + exp(-u)), log(1 + exp(u)))


def normal_cdf(u: Expression) -> Expression:
    return (1 + erf(u * HALF**HALF)) / 2


def elu(u: Expression, alpha: Expression = ONE) -> Expression:
    return where(u, u, alpha * (exp(u) - 1))


def hard_sigmoid(u: Expression) -> Expression:
    return clip(u / 6 + HALF, ZERO, ONE)


def binomial(n: Expression, k: Expression) -> Expression:
    if k.integer is not None and 0 <= k.integer <= _MOST_FACTORS:
        return combined("mul", [(n - j) / (j + 1) for j in range(k.integer)])
    return rgamma(k + 1) * rgamma(n - k + 1) / rgamma(n + 1)


COMPARISONS: dict[str, Callable[[Expression, Expression], Expression]] = {
    ">": greater,
    ">=": at_least,
    "<": lambda a, b: greater(b, a),
    "<=": lambda a, b: at_least(b, a),
    "=": lambda a, b: all_of(at_least(a, b), at_least(b, a)),
    "!=": lambda a, b: any_of(greater(a, b), greater(b, a)),
}

CONSTANTS = {"pi": PI, "e": E, "true": ONE, "false": ZERO}

_SPELLINGS: dict[str, Callable[..., Expression]] = {
    "abs fabs": absolute,
    "sign sgn signum": lambda u: where(u, ONE, where(-u, -ONE, ZERO)),
    "heaviside step": heaviside,
    "max maximum": maximum,
    "min minimum": minimum,
    "clip clamp": clip,
    "floor": lambda u: floor(u),
    "ceil ceiling": lambda u: -floor(-u),
    "where": lambda condition, a, b: where(condition, a, b),
    "indicator": lambda condition: where(condition, ONE, ZERO),
    "and": all_of,
    "or": any_of,
    "not": negation,
    "eq": COMPARISONS["="],
    "ne": COMPARISONS["!="],
    "rational": lambda a, b: a / b,
    "pow": lambda a, b: a**b,
    "sqrt": lambda u: u**HALF,
    "cbrt": lambda u: where(u, u ** (ONE / 3), -((-u) ** (ONE / 3))),
    "exp": lambda u: exp(u),
    "expm1": lambda u: exp(u) - 1,
    "log ln": lambda u, base=E: log(u) if base is E else log(u) / log(base),
    "log1p": lambda u: log(1 + u),
    "log2": lambda u: log(u) / log(number(2)),
    "log10": lambda u: log(u) / log(number(10)),
    "sin": lambda u: sin(u),
    "cos": lambda u: cos(u),
    "sinc": lambda u: sin(u) / u,
    "tan": lambda u: sin(u) / cos(u),
    "cot": lambda u: cos(u) / sin(u),
    "sec": lambda u: 1 / cos(u),
    "csc cosec": lambda u: 1 / sin(u),
    "asin arcsin": lambda u: asin(u),
    "acos arccos": lambda u: PI / 2 - asin(u),
    "atan arctan": lambda u: atan(u),
    "sinh": lambda u: (exp(u) - exp(-u)) / 2,
    "cosh": lambda u: (exp(u) + exp(-u)) / 2,
    "tanh": tanh,
    "coth": lambda u: 1 / tanh(u),
    "csch": lambda u: 2 / (exp(u) - exp(-u)),
    "sech": lambda u: 2 / (exp(u) + exp(-u)),
    "asinh arcsinh arsinh": lambda u: where(u, ONE, -ONE) * log(absolute(u) + (u**2 + 1) ** HALF),
    "acosh arccosh arcosh": lambda u: log(u + (u**2 - 1) ** HALF),
    "atanh arctanh artanh": lambda u: log((1 + u) / (1 - u)) / 2,
    "gamma": lambda u: 1 / rgamma(u),
    "factorial": lambda n: 1 / rgamma(n + 1),
    "binomial binom comb": binomial,
    "erf": lambda u: erf(u),
    "erfc": lambda u: 1 - erf(u),
    "normcdf ndtr": normal_cdf,
    "normpdf": lambda u: exp(-(u**2) / 2) / (2 * PI) ** HALF,
    "relu": lambda u: maximum(u, ZERO),
    "relu6": lambda u: clip(u, ZERO, number(6)),
    "leakyrelu": lambda u, slope=LEAK: where(u, u, slope * u),
    "sigmoid logistic expit": sigmoid,
    "softplus": softplus,
    "softsign": lambda u: u / (1 + absolute(u)),
    "gelu": lambda u: u * normal_cdf(u),
    "silu swish": lambda u: u * sigmoid(u),
    "mish": lambda u: u * tanh(softplus(u)),
    "elu": elu,
    "selu": lambda u: SELU_SCALE * elu(u, SELU_ALPHA),
    "hardtanh": lambda u: clip(u, -ONE, ONE),
    "hardsigmoid": hard_sigmoid,
    "hardswish": lambda u: u * hard_sigmoid(u),
}
FUNCTIONS = {name: build for names, build in _SPELLINGS.items() for name in names.split()}
USUAL_NAMES = {name: names.split()[0] for names in _SPELLINGS for name in names.split()}


def call(name: str, *args: Expression) -> Expression:
    """Apply a function of the vocabulary."""
    try:
        return FUNCTIONS[name](*args)
    except TypeError:
        raise ValueError(f"{name} does not take {len(args)} argument(s)") from None
