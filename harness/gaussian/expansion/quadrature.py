"""Adaptive integration of a function against every Hermite product, one variable at a time.

Gauss–Hermite rules overflow at a few hundred nodes and converge slowly across a kink. Here the line
is cut into panels, and a panel is halved until a polynomial fits the function on it. The panels'
nodes include their ends, so that no jump can hide between two panels.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.polynomial import legendre
from numpy.typing import NDArray

from harness.gaussian.functions.callables import Floats
from harness.gaussian.hermite import hermite_sequence

_REACH = 37.0  # the density underflows soon after
_OUTER_EDGES = (-_REACH, -9, -6, 6, 9, _REACH)
# The first panels within the core, by axis. Nodes lie at most a twelfth of a panel apart. The last
# axis gets the most, as its lines must find the thin tips of corners.
_CORE = 4.5
_CORE_PANELS = {1: [144], 2: [18, 72], 3: [6, 6, 18]}
_NODE_COUNT = 20
_MAX_HALVINGS = 200
_MAX_PANELS = 400_000
# Rounding noise keeps every panel rough, however narrow. Once that many panels still multiply, a
# total error this small, relative to the size of f, is taken for noise.
_NOISY_PANELS = 2000
_NOISE = 1e-7
_BATCH = 500  # lines integrated together


def _lobatto_rule() -> tuple[Floats, Floats, Floats]:
    """Nodes and weights on [−1, 1], and the map from values to the top Legendre coefficients."""
    last = legendre.Legendre.basis(_NODE_COUNT - 1)
    inner = last.deriv().roots().real
    inner = inner - last.deriv()(inner) / last.deriv(2)(inner)
    nodes = np.concatenate([[-1], inner, [1]])
    weights = 2 / (_NODE_COUNT * (_NODE_COUNT - 1) * last(nodes) ** 2)
    top = np.linalg.inv(legendre.legvander(nodes, _NODE_COUNT - 1))[-2:]
    return nodes, weights, top


_NODES, _WEIGHTS, _TOP_COEFFICIENTS = _lobatto_rule()


def hermite_integrals(
    f: Callable[[Floats], Floats], degree: int, kinks: Sequence[Sequence[float]], tolerance: float
) -> Floats:
    """The array of E[f·H_J] over all J with entries up to `degree`; f takes one point a row.

    `kinks` has a list of break points for each variable. `tolerance` is relative to the size of f.
    """
    variables = len(kinks)
    edges = [
        np.unique(
            [
                *_OUTER_EDGES,
                *np.linspace(-_CORE, _CORE, panels + 1),
                *np.clip(cuts, -_REACH, _REACH),
            ]
        )
        for panels, cuts in zip(_CORE_PANELS[variables], kinks, strict=True)
    ]
    size = _size(f, degree, variables)
    integrator = _Integrator(f, degree, edges, tolerance * size, _NOISE * size)
    return integrator.lines(np.empty((1, 0)), np.ones(1)).reshape((degree + 1,) * variables)


def _envelope(x: Floats, degree: int) -> Floats:
    """A bound on |h_k(x)|·e^{−x²/2} for k ≤ degree: Cramér's, or polynomial growth."""
    return np.exp(np.minimum(-(x**2) / 4, degree * np.log1p(np.abs(x)) - x**2 / 2))


def _size(f: Callable[[Floats], Floats], degree: int, variables: int) -> float:
    """Roughly the largest value of any integrand, which must be negligible at the far ends."""
    # An even count skips the origin, where functions like to be singular.
    axis = _REACH * np.sinh(np.linspace(-3, 3, (2000, 200, 40)[variables - 1])) / np.sinh(3)
    points = np.stack(np.meshgrid(*[axis] * variables), axis=-1).reshape(-1, variables)
    sizes = np.abs(f(points)) * _envelope(points, degree).prod(axis=1)
    if sizes[np.abs(points).max(axis=1) > 0.99 * _REACH].max() > 1e-16 * sizes.max():
        raise ValueError("the function grows too fast to integrate against the Gaussian")
    return float(sizes.max()) or 1.0


@dataclass(frozen=True)
class _Integrator:
    f: Callable[[Floats], Floats]
    degree: int
    edges: list[Floats]
    allowance: float  # the error permitted on each panel
    noise: float  # the error permitted on all panels together, where halving does not help

    def lines(self, fixed: Floats, importance: Floats) -> Floats:
        """For each row of leading coordinates, the integrals over all the later variables."""
        count, axis = fixed.shape
        edges = self.edges[axis]
        line = np.repeat(np.arange(count), len(edges) - 1)
        centre = np.tile(edges[:-1] + edges[1:], count) / 2
        radius = np.tile(np.diff(edges), count) / 2
        finished = []
        for _ in range(_MAX_HALVINGS):
            # Just inside its ends, a panel sees only its own side of a jump that falls on an edge.
            inset = 4 * np.spacing(np.abs(centre) + radius)
            reach = np.maximum(radius - inset, radius / 2)[:, None]
            x = centre[:, None] + np.clip(radius[:, None] * _NODES, -reach, reach)
            weight = importance[line, None] * _envelope(x, self.degree)
            values = self._values(fixed[line], x, weight)
            errors = self._errors(values, weight, radius)
            done, last = errors <= self.allowance, radius < 2 * inset
            if errors[last].sum() > self.noise:
                centre = centre[last & ~done]
                break
            multiplying = (~done).sum() > max(_NOISY_PANELS, 0.75 * len(done))
            done |= last | (multiplying and errors[~done].sum() <= self.noise)
            finished.append((line[done], x[done], radius[done], values[done]))
            line, radius = np.repeat(line[~done], 2), np.repeat(radius[~done], 2) / 2
            centre = np.repeat(centre[~done], 2) + np.resize([-1, 1], len(line)) * radius
            if not len(line):
                return self._sums(*map(np.concatenate, zip(*finished, strict=True)))
            if len(line) > _MAX_PANELS:
                break
        raise ValueError(
            f"the integral does not converge near {centre[len(centre) // 2]:.6g}: the function is "
            "not integrable there, or too rough for this tolerance"
        )

    def _values(self, fixed: Floats, x: Floats, weight: Floats) -> Floats:
        """[panel, node, :] holds f there, or its integrals over the later variables."""
        points = np.empty((*x.shape, fixed.shape[1] + 1))
        points[..., :-1], points[..., -1] = fixed[:, None], x
        points = points.reshape(x.size, -1)
        if points.shape[1] == len(self.edges):
            return self.f(points).reshape(*x.shape, 1)
        # Inner integrals are held tighter, or their errors would look like roughness.
        importance = 16 * weight.ravel()
        batches = [slice(start, start + _BATCH) for start in range(0, x.size, _BATCH)]
        inner = [self.lines(points[batch], importance[batch]) for batch in batches]
        return np.concatenate(inner).reshape(*x.shape, -1)

    def _errors(self, values: Floats, weight: Floats, radius: Floats) -> Floats:
        """What a polynomial misses of f on each panel; all of f, if too wide for h_k·φ itself."""
        misfit = np.abs(np.tensordot(values, _TOP_COEFFICIENTS, (1, 1))).max(axis=(1, 2))
        errors = misfit * weight.max(axis=1)
        wide = radius > min(1.5, 6 / math.sqrt(self.degree + 1))
        errors[wide] = (np.abs(values[wide]) * weight[wide, :, None]).max(axis=(1, 2), initial=0)
        return errors * radius

    def _sums(self, line: NDArray[np.intp], x: Floats, radius: Floats, values: Floats) -> Floats:
        """For each line, the integrals of `values` against each h_k·φ over its panels."""
        order = np.argsort(line, kind="stable")
        x, radius, values = x[order], radius[order], values[order]
        starts = np.flatnonzero(np.diff(line[order], prepend=-1))
        weight = radius[:, None] * _WEIGHTS * np.exp(-(x**2) / 2) / math.sqrt(2 * math.pi)
        sums = [
            np.add.reduceat(np.einsum("pn,pnc->pc", basis, values), starts)
            for basis in hermite_sequence(x, self.degree, weight=weight)
        ]
        return np.hstack(sums)
