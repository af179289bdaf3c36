"""Which columns of the data say something that the others do not."""

import numpy as np
from scipy import linalg

from harness.lad.dependence import RANK_TOLERANCE, equilibrated
from harness.lad.gram import factored_gram

# Columns that vary by this share of their size, with a Gram matrix this good, need no closer look.
_CLEAR_SPREAD, _CLEAR_CONDITION = 1e-9, 1e8
_SAMPLE = 4096


def informative_variables(X: np.ndarray) -> np.ndarray:
    """The indices of the columns, less those that are constant or affine functions of the rest.

    This is judged in raw units. A year of birth and an age differ by rounding error of the size of
    the year, which after centring would pass for a variable of its own.
    """
    varying = np.flatnonzero((X[0] != X).any(axis=0))
    if not 0 < len(varying) < len(X) - 1:
        return varying
    columns = X.T[varying].T
    columns /= np.abs(columns).max(axis=0)
    columns /= np.linalg.norm(columns, axis=0)
    columns -= columns.mean(axis=0)
    gram = factored_gram(columns, np.ones(len(X)))
    if gram.matrix.diagonal().min() > _CLEAR_SPREAD**2 and gram.condition() < _CLEAR_CONDITION:
        return varying
    # A row that holds one huge code in all its columns must not make them look alike.
    balanced = equilibrated(np.column_stack([np.ones(len(X)), X[:, varying]]))
    balanced /= np.linalg.norm(balanced, axis=0)
    constant, columns = balanced[:, 0], balanced[:, 1:]
    for _ in range(2):
        columns -= np.outer(constant, constant @ columns)
    triangle, order = linalg.qr(columns, mode="raw", pivoting=True, overwrite_a=True)[1:]
    rank = np.count_nonzero(np.abs(triangle.diagonal()) > RANK_TOLERANCE)
    # So few distinct points are dependent by accident, and new ones will not be.
    if rank and len(np.unique(X[:: 1 + len(X) // _SAMPLE], axis=0)) <= rank + 1:
        return varying
    return np.sort(varying[order[:rank]])
