"""How many BLAS threads a fit may use."""

from contextlib import AbstractContextManager, nullcontext
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

from harness.lad.layout import Matrix

_WIDE = 512
# BLAS keeps smaller calls than these on one thread by itself.
_UNSHARED_ROWS, _UNSHARED_COLUMNS, _UNSHARED_WORK = 10_000, 26, 2**18


def limited_threads(A: Matrix) -> AbstractContextManager[object]:
    """One thread, except for the Gram matrices of a wide, dense problem, which scipy's BLAS forms.

    The wheels of numpy and scipy each bring a pool of threads. Alternating short calls to both
    makes the pools spin against each other, which is many times slower than one thread.
    """
    rows, columns = A.shape
    if rows < _UNSHARED_ROWS and columns < _UNSHARED_COLUMNS and rows * columns**2 < _UNSHARED_WORK:
        return nullcontext()
    pools = _pools()
    if columns >= _WIDE and isinstance(A, np.ndarray):
        paths = [pool["filepath"] for pool in pools.info()]
        pools = pools.select(filepath=[path for path in paths if "numpy" in path])
    return pools.limit(limits=1)


@cache
def _pools() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
