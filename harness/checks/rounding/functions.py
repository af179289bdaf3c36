"""The functions of math, NumPy, scipy.special and mpmath on balls, by their names there."""

import math
import sys
from collections.abc import Callable
from functools import cache
from typing import Any

from flint import arb

from harness.checks.rounding.reals import divided, floor, hole, order, raised

_HALF = arb(0.5)
_MODULES = ("math", "numpy", "scipy.special", "mpmath")


def _log(x: arb, base: arb | None = None) -> arb:
    if base is not None and not x.is_zero():
        ratio = divided(_log(x), _log(base))
        nearest = (ratio.mid() + 0.5).floor()
        return nearest if ratio.is_finite() and base**nearest == x else ratio
    return arb.neg_inf() if x.is_zero() else hole() if x < 0 else x.log()


def _asin(x: arb) -> arb:
    if abs(x) > 1:
        return hole()
    return x.asin() if abs(x) <= 1 else x.lower().max(-1).asin().union(x.upper().min(1).asin())


def _xlogy(x: arb, y: arb) -> arb:
    return x if x.is_zero() else x * _log(y)


def _relative_entropy(x: arb, y: arb) -> arb:
    if x < 0 or y < 0 or (y.is_zero() and x > 0):
        return arb.pos_inf()
    return x if x.is_zero() else x * _log(x / y)


def _normal_cdf(x: arb) -> arb:
    return (-x / arb(2).sqrt()).erfc() / 2


def _normal_pdf(x: arb) -> arb:
    return (-x * x / 2).exp() / (2 * arb.pi()).sqrt()


def _log_normal_cdf(x: arb) -> arb:
    return (-_normal_cdf(-x)).log1p() if x > 0 else _normal_cdf(x).log()


def _log_gamma(x: arb) -> arb:
    return x.lgamma() if x > 0 else abs(x.gamma()).log()


def _sign(x: arb) -> arb:
    return arb(order(x, arb(0)))


def _binomial(n: arb, k: arb) -> arb:
    return n.bin(k.unique_fmpz()) if k.is_integer() and 0 <= k < 10**4 else _by_gamma(n, k)


def _by_gamma(n: arb, k: arb) -> arb:
    return (n + 1).gamma() * (k + 1).rgamma() * (n - k + 1).rgamma()


_SAME_NAME = "exp expm1 sin cos tan sinh cosh tanh erf erfc erfi erfinv erfcinv gamma rgamma"
# In floats these are rounded, in ways that need not heed the rounding mode.
TRANSCENDENTAL: dict[str, Callable[..., arb]] = {
    **{name: getattr(arb, name) for name in _SAME_NAME.split()},
    "log": _log,
    "log1p": lambda x: x.log1p() if x > -1 else _log(1 + x),
    "asin arcsin": _asin,
    "acos arccos": lambda x: arb(0) if x == 1 else arb.pi() / 2 - _asin(x),
    "atan arctan": arb.atan,
    "atan2 arctan2": arb.atan2,
    "asinh arcsinh": arb.asinh,
    "acosh arccosh": lambda x: hole() if x < 1 else x.acosh(),
    "atanh arctanh": lambda x: hole() if abs(x) > 1 else x.atanh(),
    "logaddexp": lambda x, y: x.max(y) + (-abs(x - y)).exp().log1p(),
    "lgamma gammaln": _log_gamma,
    "digamma psi": arb.digamma,
    "beta": lambda a, b: a.gamma() * b.gamma() * (a + b).rgamma(),
    "betaln": lambda a, b: _log_gamma(a) + _log_gamma(b) - _log_gamma(a + b),
    "zeta": lambda s: s.zeta(),
    "erfcx": lambda x: (x * x).exp() * x.erfc(),
    "ndtr": _normal_cdf,
    "log_ndtr": _log_normal_cdf,
    "ndtri": lambda p: -arb(2).sqrt() * (2 * p).erfcinv(),
    "expit": lambda x: 1 / (1 + (-x).exp()),
    "logit": lambda p: _log(p) - _log(1 - p),
    "xlogy": _xlogy,
    "xlog1py": lambda x, y: _xlogy(x, 1 + y),
    "entr": lambda x: arb.neg_inf() if x < 0 else -_xlogy(x, x),
    "rel_entr": _relative_entropy,
    "kl_div": lambda x, y: _relative_entropy(x, y) - x + y,
    "i0": lambda x: x.bessel_i(0),
    "iv": lambda n, x: x.bessel_i(n),
    "jv": lambda n, x: x.bessel_j(n),
}
# These are exact on some floats, as the root of a square is.
OFTEN_EXACT: dict[str, Callable[..., arb]] = {
    "sqrt": lambda x: x.sqrt() if x >= 0 else raised(x, _HALF),
    "cbrt": lambda x: _sign(x) * raised(abs(x), arb(1) / 3),
    "pow power float_power": raised,
    "square": lambda x: raised(x, arb(2)),
    "exp2": lambda x: arb(2) ** x,
    "log2": lambda x: _log(x, arb(2)),
    "log10": lambda x: _log(x, arb(10)),
    "hypot": lambda *xs: raised(sum(raised(x, arb(2)) for x in xs), _HALF),
    "divide true_divide": divided,
    "fabs": abs,
    "maximum": arb.max,
    "minimum": arb.min,
    "sign": _sign,
    "copysign": lambda x, y: abs(x) * (-1 if order(y, arb(0)) < 0 else 1),
    "floor": floor,
    "ceil": lambda x: -floor(-x),
    "factorial": lambda n: (n + 1).gamma() if n >= 0 else hole(),
    "binom": _binomial,
    "comb": lambda n, k: _binomial(n, k) if 0 <= k <= n else arb(0),
}
NORMAL: dict[str, Callable[[arb], arb]] = {
    "cdf": _normal_cdf,
    "sf": lambda x: _normal_cdf(-x),
    "pdf": _normal_pdf,
    "logcdf": _log_normal_cdf,
    "logsf": lambda x: _log_normal_cdf(-x),
}
# On ints these give ints, and are left to Python.
_INTEGRAL = (math.floor, math.ceil, math.factorial, math.comb)


def counterpart(function: Any) -> tuple[Callable[..., arb], bool] | None:
    """The function on balls, and whether it is transcendental."""
    if type(getattr(function, "__self__", None)).__name__ == "norm_gen":
        found = NORMAL.get(function.__name__)
        return (_with_location(found, function.__name__), True) if found else None
    return _table(tuple(name for name in _MODULES if name in sys.modules)).get(id(function))


def _with_location(function: Callable[[arb], arb], name: str) -> Callable[..., arb]:
    def located(x: arb, loc: Any = 0, scale: Any = 1) -> arb:
        return function((x - loc) / scale) / (scale if name == "pdf" else 1)

    return located


@cache
def _table(modules: tuple[str, ...]) -> dict[int, tuple[Callable[..., arb], bool]]:
    return {
        id(function): (on_balls, table is TRANSCENDENTAL)
        for table in (TRANSCENDENTAL, OFTEN_EXACT)
        for names, on_balls in table.items()
        for name in names.split()
        for module in modules
        if (function := vars(sys.modules[module]).get(name)) and function not in _INTEGRAL
    }
