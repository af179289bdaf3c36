"""Statements about finite structures that were written after tuning.

Where a theorem has a hypothesis, each breach of it costs as much as repairing it could.
"""

import itertools
import math

import networkx as nx
import numpy as np
from scipy.linalg import hadamard

from harness.bench.suites.counterexamples.statement import Sides, sharp
from harness.strategies import (
    boolean_functions,
    graphs,
    permutations,
    set_families,
    subsets,
    trees,
)

WALSH = hadamard(32)


# Graphs


@sharp(1e-2, g=graphs(4, 11))
def no_square(g: nx.Graph) -> Sides:
    a = nx.to_numpy_array(g)
    paths = np.triu(a @ a, 1)
    return g.size() - np.sum(paths * (paths - 1)) / 4, 18


@sharp(1e-2, g=graphs(9, 9))
def goodman_triangles(g: nx.Graph) -> Sides:
    return 12, sum(sum(nx.triangles(h).values()) for h in (g, nx.complement(g))) / 3


@sharp(1e-3, g=trees(3, 21))
def second_eigenvalue_of_a_tree(g: nx.Graph) -> Sides:
    return np.linalg.eigvalsh(nx.to_numpy_array(g))[-2], 3


# Boolean functions


@sharp(1e-2, f=boolean_functions(6))
def edge_isoperimetry(f: np.ndarray) -> Sides:
    """By Harper's theorem, 11 corners of the cube have at least 32 edges to the others."""
    boundary = sum(np.sum(f != np.flip(f, axis)) for axis in range(6)) / 2
    return 32, boundary + 6 * abs(np.sum(f < 0) - 11)


@sharp(1e-2, f=boolean_functions(5))
def nonlinearity(f: np.ndarray) -> Sides:
    return 8, abs(WALSH @ f.ravel()).max()


# Sets and orders


@sharp(1e-2, s=subsets(18))
def sparse_ruler(s: frozenset[int]) -> Sides:
    """Seven marks are needed to measure every length up to 17."""
    return 7, len(s) + 2 * (17 - len({b - a for a in s for b in s if a < b}))


@sharp(1e-2, family=set_families(7))
def fano_packing(family: frozenset[frozenset[int]]) -> Sides:
    triples = [members for members in family if len(members) == 3]
    pairs = {pair for triple in triples for pair in itertools.combinations(sorted(triple), 2)}
    return len(triples) - (3 * len(triples) - len(pairs)), math.comb(7, 2) / 3


@sharp(1e-2, p=permutations(12))
def twelve_queens(p: tuple[int, ...]) -> Sides:
    return sum(len({x + slope * i for i, x in enumerate(p)}) for slope in (1, -1)), 24
