"""The values of an expression at many points at once, in floats: good for search, not for verdicts."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from harness.formulas.balls import value
from harness.formulas.expression import Expression

MOST_SHARED_TERMS = 10_000
_MOST_ENTRIES = 30_000  # of the table of a sum's terms, where each point has its own
_NOISE = 2.0**-51


def _special(name: str) -> Callable[[Any], Any]:
    def function(u: Any) -> Any:
        import scipy.special  # slow to import, and seldom needed

        return getattr(scipy.special, name)(u)

    return function


_PRIMITIVES: dict[str, Callable[..., Any]] = {
    "add": np.add,
    "mul": np.multiply,
    "power": lambda u, v: np.power(u, v) if np.ndim(v) or v else u * 0 + 1,
    "exp": np.exp,
    "log": np.log,
    "sin": np.sin,
    "cos": np.cos,
    "atan": np.arctan,
    "asin": np.arcsin,
    "erf": _special("erf"),
    "rgamma": _special("rgamma"),
    "abs": np.abs,
    "max": np.maximum,
    "floor": np.floor,
    "where": lambda test, a, b: np.where(test > 0, a, np.where(test <= 0, b, np.nan)),
}


class Batch:
    """Evaluates at the points whose coordinates are these arrays; NaN where it cannot.

    With `noise`, each step is off by a few roundings, which shows how far to trust a value.
    """

    def __init__(self, points: Mapping[str, Any], noise: np.random.Generator | None = None) -> None:
        self.points, self.noise = points, noise
        self.shape = np.broadcast_shapes(*{np.shape(x) for x in points.values()})
        self.known: dict[Expression, Any] = {}

    def __call__(self, f: Expression) -> np.ndarray:
        with np.errstate(all="ignore"):
            return np.full(self.shape, self._of(f))

    def _of(self, f: Expression) -> Any:
        if f not in self.known:
            result = self._computed(f)
            if self.noise and f.op not in ("floor", "where") and f.integer is None:
                result = result * (1 + _NOISE * np.sign(self.noise.random(self.shape) - 0.5))
            self.known[f] = result
        return self.known[f]

    def _computed(self, f: Expression) -> Any:
        if f.op == "polynomial":
            total, *lower = _coefficients(f)
            for coefficient in lower:
                total = total * self.points[f.name]
                total = total + coefficient if coefficient else total
            return total
        if f.op in _PRIMITIVES:
            return _PRIMITIVES[f.op](*map(self._of, f.args))
        if f.op in ("sum", "prod"):
            return self._over_range(f)
        if (f.op, f.name) == ("special", "sinc"):
            return np.sinc(self._of(f.args[0]) / np.pi)
        if f.op == "special" and f.args:
            return _special(f.name)(*map(self._of, f.args))
        return np.nan if f.varies or f.op == "undefined" else _nearest(value(f, {}))

    def _over_range(self, f: Expression) -> Any:
        """If all points share their terms, one running total serves them all."""
        term, first, last = f.args
        low, high = (Batch(self.points)(end)[..., None] for end in (first, last))
        is_shared = term.variables <= {f.name} and not first.varies
        most = MOST_SHARED_TERMS if is_shared else _MOST_ENTRIES // max(1, low.size)
        valid = (high - low < most) & (low % 1 == 0) & (high % 1 == 0)
        counts = np.where(valid, high - low + 1, 0).clip(0).astype(int)
        k = (low.flat[:1] if is_shared else low) + np.arange(counts.max(initial=0))
        inner = {} if is_shared else {n: np.expand_dims(self.points[n], -1) for n in f.variables}
        terms = Batch({**inner, f.name: k}, self.noise)(term)
        empty = np.full((*terms.shape[:-1], 1), float(f.op == "prod"))
        totals = getattr(np, f"cum{f.op}")(np.concatenate([empty, terms], axis=-1), axis=-1)
        total = totals[counts] if is_shared else np.take_along_axis(totals, counts, axis=-1)
        return np.where(valid, total, np.nan)[..., 0]


@lru_cache(maxsize=1024)
def _coefficients(f: Expression) -> list[np.float64]:
    return [_nearest(c) for c in f.polynomial.coeffs()[::-1] or [0]]


def _nearest(x: Any) -> np.float64:
    try:
        return np.float64(float(x))
    except OverflowError:
        return np.float64(np.inf if x > 0 else -np.inf)
