"""The normal distribution function in floats, without the slow import of scipy.special."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

_erfc = np.frompyfunc(math.erfc, 1, 1)


def normal_cdf(x: ArrayLike) -> NDArray[np.float64]:
    """Accurate relative to its value, in the lower tail too."""
    return np.asarray(_erfc(np.multiply(x, -math.sqrt(0.5))), dtype=float) / 2
