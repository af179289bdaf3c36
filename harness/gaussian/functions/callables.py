"""How a caller's numerical function is evaluated."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def is_formula(f: Any) -> bool:
    """Whether f is text or a sympy expression. Asking does not import sympy."""
    return isinstance(f, str) or hasattr(f, "free_symbols")


def variable_count(f: Any, stated: int | None) -> int:
    """The number of variables that f knows it has, or else the stated one, or else one."""
    own = 1 if is_formula(f) else getattr(f, "variables", None)
    if stated is not None and (not isinstance(stated, int | np.integer) or stated < 1):
        raise ValueError(f"variables must be a positive integer, not {stated!r}")
    if own and stated and own != stated:
        raise ValueError(f"the function has {own} variable(s), not {stated}")
    return own or stated or 1


def on_rows(f: Callable[[Floats], Any], variables: int) -> Callable[[Floats], Floats]:
    """f as a map from one point a row to one finite float each. In one variable f gets a vector."""
    if not callable(f):
        raise TypeError(f"expected a function of arrays, not {f!r}")

    def evaluate(points: Floats) -> Floats:
        # Far out, exp may overflow on the way to a finite value, as in the sigmoid.
        with np.errstate(all="ignore"):
            values = np.asarray(f(points[:, 0] if variables == 1 else points), dtype=float)
        if values.shape not in {(), (len(points),)}:
            raise ValueError(
                f"the function must return one value a point, but for {len(points)} points "
                f"it returned shape {values.shape}"
            )
        values = np.broadcast_to(values, len(points))
        if not np.isfinite(values).all():
            place = points[np.argmin(np.isfinite(values))]
            raise ValueError(f"the function is not finite at {place.tolist()}")
        return values

    return evaluate
