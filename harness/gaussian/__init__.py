"""Analysis under the standard Gaussian: Hermite expansions, noise sensitivity, best approximation.

Names load on first use, so that importing one light module does not import sympy and scipy.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from harness.gaussian.approximation.best import best_approximation as best_approximation
    from harness.gaussian.approximation.canonical import canonical_nodes as canonical_nodes
    from harness.gaussian.approximation.canonical import canonical_witness as canonical_witness
    from harness.gaussian.approximation.certificate import enclose_l1_error as enclose_l1_error
    from harness.gaussian.approximation.degree import approximate_degree as approximate_degree
    from harness.gaussian.approximation.result import BestApproximation as BestApproximation
    from harness.gaussian.arcs import ArcFunction as ArcFunction
    from harness.gaussian.arcs import TrigPolynomial as TrigPolynomial
    from harness.gaussian.boxes import BoxFunction as BoxFunction
    from harness.gaussian.boxes import Intersection as Intersection
    from harness.gaussian.boxes import SignProduct as SignProduct
    from harness.gaussian.circle import best_circle_approximation as best_circle_approximation
    from harness.gaussian.expansion import HermiteExpansion as HermiteExpansion
    from harness.gaussian.expansion import hermite_expansion as hermite_expansion
    from harness.gaussian.grid import best_grid_approximation as best_grid_approximation
    from harness.gaussian.hermite import hermite_features as hermite_features
    from harness.gaussian.hermite import hermite_values as hermite_values
    from harness.gaussian.hermite import multi_indices as multi_indices
    from harness.gaussian.noise import NoiseSensitivity as NoiseSensitivity
    from harness.gaussian.noise import ball_noise_sensitivity as ball_noise_sensitivity
    from harness.gaussian.noise import noise_sensitivity as noise_sensitivity
    from harness.gaussian.steps import StepFunction as StepFunction

_MODULE_OF: dict[str, str] = {
    "best_approximation": "approximation.best",
    "canonical_nodes": "approximation.canonical",
    "canonical_witness": "approximation.canonical",
    "enclose_l1_error": "approximation.certificate",
    "approximate_degree": "approximation.degree",
    "BestApproximation": "approximation.result",
    "ArcFunction": "arcs",
    "TrigPolynomial": "arcs",
    "BoxFunction": "boxes",
    "Intersection": "boxes",
    "SignProduct": "boxes",
    "best_circle_approximation": "circle",
    "HermiteExpansion": "expansion",
    "hermite_expansion": "expansion",
    "best_grid_approximation": "grid",
    "hermite_features": "hermite",
    "hermite_values": "hermite",
    "multi_indices": "hermite",
    "NoiseSensitivity": "noise",
    "ball_noise_sensitivity": "noise",
    "noise_sensitivity": "noise",
    "StepFunction": "steps",
}

__all__ = sorted(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
