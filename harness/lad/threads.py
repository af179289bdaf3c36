"""How many BLAS threads a fit may use."""

from contextlib import AbstractContextManager, nullcontext
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

from harness.lad.layout import Matrix

_WIDE = 512
# BLAS keeps less work than this on one thread by itself.
_UNSHARED = 2**18


def limited_threads(A: Matrix) -> AbstractContextManager[object]:
    """One thread, except for the Gram matrices of a wide, dense problem, which scipy's BLAS forms.

    The wheels of numpy and scipy each bring a pool of threads. Alternating short calls to both
    makes the pools spin against each other, which is many times slower than one thread.
    """
    rows, columns = A.shape
    if rows * columns * (columns + 20) < _UNSHARED:
        return nullcontext()
    pools = _pools()
    if columns >= _WIDE and isinstance(A, np.ndarray):
        paths = [pool["filepath"] for pool in pools.info()]
        pools = pools.select(filepath=[path for path in paths if "numpy" in path])
    return pools.limit(limits=1)


@cache
def _pools() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
