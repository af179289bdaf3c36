"""A graph as search holds it, with the edits and the families that search knows."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, compress
from typing import NamedTuple

import numpy as np

from harness.domains.protocol import below, one_of

PADDING = 6
MOST_SYMMETRIC = 50  # vertices

Edge = tuple[int, int]


class EdgeList(NamedTuple):
    """On the vertices 0 to order − 1. The edges are sorted, each with its smaller end first."""

    order: int
    edges: tuple[Edge, ...]

    @classmethod
    def of(cls, order: int, edges: Iterable[Edge]) -> "EdgeList":
        """Loops and repeats are dropped."""
        pairs = {(u, v) if u < v else (v, u) for u, v in edges if u != v}
        return cls(order, tuple(sorted(pairs)))

    def neighbours(self, vertex: int) -> list[int]:
        return [u + v - vertex for u, v in self.edges if vertex in (u, v)]

    def components(self) -> list[int]:
        """One vertex of each."""
        parent = list(range(self.order))
        for u, v in self.edges:
            while parent[u] != u:
                u = parent[u]
            while parent[v] != v:
                v = parent[v]
            if u < v:
                parent[v] = u
            else:
                parent[u] = v
        return [vertex for vertex, above in enumerate(parent) if vertex == above]

    # Edits

    def toggled(self, *pairs: Edge) -> "EdgeList":
        edges = list(self.edges)
        for u, v in pairs:
            edge = (u, v) if u < v else (v, u)
            if edge in edges:
                edges.remove(edge)
            elif u != v:
                edges.append(edge)
        return EdgeList(self.order, tuple(sorted(edges)))

    def with_vertex(self, neighbours: Iterable[int]) -> "EdgeList":
        new = [(u, self.order) for u in set(neighbours)]
        return EdgeList(self.order + 1, tuple(sorted([*self.edges, *new])))

    def subdivided(self, edge: Edge) -> "EdgeList":
        edges = [*self.edges, (edge[0], self.order), (edge[1], self.order)]
        edges.remove(edge)
        return EdgeList(self.order + 1, tuple(sorted(edges)))

    def without(self, vertex: int) -> "EdgeList":
        kept = [(u - (u > vertex), v - (v > vertex)) for u, v in self.edges if u != vertex != v]
        return EdgeList(self.order - 1, tuple(kept))

    def contracted(self, edge: Edge) -> "EdgeList":
        u, v = edge
        joined = ((u, w) for w in self.neighbours(v))
        return EdgeList.of(self.order, (*self.edges, *joined)).without(v)

    def relabelled(self, labels: Sequence[int]) -> "EdgeList":
        return EdgeList.of(self.order, ((labels[u], labels[v]) for u, v in self.edges))

    def connected(self) -> "EdgeList":
        """With the fewest new edges."""
        return self.toggled(*itertools.pairwise(self.components()))

    def grown(self, *, keeps_trees: bool) -> Iterator["EdgeList"]:
        """With a leaf, with an edge subdivided, or with a vertex doubled. Twins count once."""
        rows: list[list[int]] = [[] for _ in range(self.order)]
        for u, v in self.edges:
            rows[u].append(v)
            rows[v].append(u)
        distinct = {tuple(row): vertex for vertex, row in enumerate(rows)}
        kept = set(distinct.values())
        yield from (self.with_vertex([vertex]) for vertex in distinct.values())
        yield from (self.subdivided(e) for e in self.edges if e[0] in kept and e[1] in kept)
        yield from (self.with_vertex(row) for row in distinct if len(row) > 1 and not keeps_trees)


def determinants(graphs: Sequence[EdgeList]) -> list[float]:
    """log |det(A + diag(sin(degree + ½)) + c)| of each, to nine decimals.

    Isomorphic graphs share it, and unlike colour refinement it tells regular graphs apart.
    """
    logarithms = np.empty(len(graphs))
    # Isolated vertices pad the graphs to a few sizes, each of which takes one call.
    sides = np.array([-(-graph.order // PADDING) * PADDING for graph in graphs])
    for side in set(sides.tolist()):
        [places] = np.nonzero(sides == side)
        lists = [graphs[place].edges for place in places.tolist()]
        u, v = np.fromiter(chain.from_iterable(chain.from_iterable(lists)), int).reshape(-1, 2).T
        owner = np.arange(len(lists)).repeat(list(map(len, lists)))
        matrices = np.full((len(lists), side, side), 0.0731)
        matrices[owner, u, v] = matrices[owner, v, u] = 1.0731
        ends = np.concatenate([owner * side + u, owner * side + v])
        degrees = np.bincount(ends, minlength=len(lists) * side).reshape(-1, side)
        matrices.reshape(len(lists), -1)[:, :: side + 1] = np.sin(degrees + 0.5)
        logarithms[places] = np.linalg.slogdet(matrices)[1]
    return list(logarithms.round(9).tolist())


def edited(graph: EdgeList, rng: np.random.Generator, *, keeps_trees: bool) -> EdgeList:
    """After one random edit. It may have left the domain."""
    n = graph.order
    x, y = below(n, rng), below(n, rng)
    if not graph.edges:
        return graph.toggled((x, y)) if x != y else graph.with_vertex([x])
    edge = one_of(graph.edges, rng)
    u, v = edge if rng.random() < 0.5 else edge[::-1]
    match below(8 if keeps_trees else 15, rng):
        case 0:
            return graph.with_vertex([x])
        case 1:
            return graph.subdivided(edge)
        case 2:
            return graph.without(x)
        case 3:
            return graph.contracted(edge)
        case 4 | 5:  # move one end of an edge
            return graph.toggled(edge, (u, x))
        case 6:  # move an edge
            return graph.toggled(edge, (x, y))
        case 7:  # swap the ends of two edges, which keeps the degrees
            x, y = one_of(graph.edges, rng)
            return graph.toggled(edge, (x, y), (u, x), (v, y))
        case 8:
            return graph.toggled(edge)
        case 9 | 10:
            return graph.toggled((x, y))
        case 11:  # double a vertex
            return graph.with_vertex([*graph.neighbours(x), *[x] * (rng.random() < 0.3)])
        case 12:  # make one vertex a double of another
            return graph.with_vertex(graph.neighbours(x)).without(y)
        case 13 if n <= MOST_SYMMETRIC:  # keeps a symmetry, if it guesses the period
            return graph.toggled(*one_of(_orbits(n, rng), rng))
        case _:
            return graph.with_vertex(below(n, rng) for _ in range(2 + below(3, rng)))


def symmetric(n: int, rng: np.random.Generator) -> EdgeList:
    """A random graph that a rotation maps to itself, as it does most extremal ones."""
    orbits = _orbits(n, rng)
    chosen = rng.random(len(orbits)) < 0.85 * rng.random()
    return EdgeList(n, tuple(sorted(chain.from_iterable(compress(orbits, chosen.tolist())))))


def _orbits(n: int, rng: np.random.Generator) -> list[list[Edge]]:
    """Of the pairs of vertices, under a random rotation that fixes at most one vertex."""
    periods = [k for k in range(2, n + 1) if n % k == 0 or (n % k == 1 and k > 2)]
    return _orbits_of_period(n, one_of(periods or [1], rng))


@lru_cache(maxsize=128)
def _orbits_of_period(n: int, period: int) -> list[list[Edge]]:
    """The vertices turn in blocks, and one that is left over stays."""
    turned = [v + 1 - period * ((v + 1) % period == 0) for v in range(n - n % period)] + [n - 1]
    orbits, seen = [], set()
    for edge in _clique(n):
        orbit = []
        while edge not in seen:
            seen.add(edge)
            orbit.append(edge)
            u, v = turned[edge[0]], turned[edge[1]]
            edge = (u, v) if u < v else (v, u)
        orbits += [orbit] * bool(orbit)
    return orbits


def usual_trees(n: int) -> Iterator[EdgeList]:
    """The star, the path, and the families between them. Each list has the parents of 1 to n − 1."""
    half, others = n // 2, range(1, n)
    for parents in (
        [0 for _ in others],
        [v - 1 for v in others],
        [(v - 1) // 2 for v in others],  # binary
        [min(v - 1, half) for v in others],  # broom
        [v - 1 if v < half else v - half for v in others if half],  # comb
        [0 if v % 2 else v - 1 for v in others],  # spider
        [min(v - 1, v % 2) for v in others],  # double star
    ):
        yield EdgeList.of(n, zip(parents, others, strict=True))


def usual_graphs(n: int) -> Iterator[EdgeList]:
    half, path = n // 2, list(itertools.pairwise(range(n)))
    cycle, star = [*path, (0, n - 1)], [(0, v) for v in range(n)]
    pairs = _clique(n)
    for edges in (
        cycle,
        [*star, *path[1::2]],  # friendship graph
        [*star, *path, (min(1, n - 1), n - 1)],  # wheel
        [*cycle, *((v, v + half) for v in range(half))],  # Möbius ladder
        [*_clique(half), *path],  # lollipop
        [(u, v) for u, v in pairs if u < half <= v],  # complete bipartite
        [(u, v) for u, v in pairs if u < 2 <= v],
        [(u, v) for u, v in pairs if u < half],  # complete split
        [(u, v) for u, v in pairs if (u - v) % 3],  # complete tripartite
        [*((u, v) for u, v in pairs if v < half or u >= half), *path],  # two cliques and a bridge
        [(u, v) for u, v in pairs if (u ^ v).bit_count() == 1],  # part of a cube
        path[::2],  # matching
        [],
        pairs,
    ):
        yield EdgeList.of(n, edges)


def _clique(n: int) -> list[Edge]:
    return list(itertools.combinations(range(n), 2))
