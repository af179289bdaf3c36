"""How many BLAS threads a fit may use."""

from contextlib import AbstractContextManager, nullcontext
from functools import cache

from threadpoolctl import ThreadpoolController

_WIDE = 512
# BLAS keeps a matrix with fewer entries on one thread by itself.
_UNSHARED = 8192


def limited_threads(rows: int, columns: int) -> AbstractContextManager[object]:
    """One thread, except for the Gram matrices of a wide problem, which scipy's BLAS forms.

    The wheels of numpy and scipy each bring a pool of threads. Alternating short calls to both
    makes the pools spin against each other, which is many times slower than one thread.
    """
    if rows * columns < _UNSHARED:
        return nullcontext()
    pools = _pools()
    if columns >= _WIDE:
        paths = [pool["filepath"] for pool in pools.info()]
        pools = pools.select(filepath=[path for path in paths if "numpy" in path])
    return pools.limit(limits=1)


@cache
def _pools() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
