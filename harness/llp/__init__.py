"""Learning a halfspace from label proportions (Saket, 2021)."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from harness.llp.algorithm import guaranteed_count, solve_sdp, two_fifths
from harness.llp.bags import Bags
from harness.llp.errors import NoCertificateError, UnidentifiedSignWarning
from harness.llp.halfspace import Halfspace
from harness.llp.instances import planted_bags, tight_family
from harness.llp.low_rank import solve_sdp_at_low_rank
from harness.llp.monochromatic import solve_monochromatic
from harness.llp.rounding import (
    draw_limit,
    random_halfspace,
    round_once,
    round_until_bound,
    separation_probabilities,
)
from harness.llp.rows import bags_from_rows
from harness.llp.sdp import count_violations, solve_sdp_with_cvxpy

if TYPE_CHECKING:
    from harness.llp.estimator import Guarantee, LabelProportionClassifier

__all__ = [
    "Bags",
    "Guarantee",
    "Halfspace",
    "LabelProportionClassifier",
    "NoCertificateError",
    "UnidentifiedSignWarning",
    "bags_from_rows",
    "count_violations",
    "draw_limit",
    "guaranteed_count",
    "planted_bags",
    "random_halfspace",
    "round_once",
    "round_until_bound",
    "separation_probabilities",
    "solve_monochromatic",
    "solve_sdp",
    "solve_sdp_at_low_rank",
    "solve_sdp_with_cvxpy",
    "tight_family",
    "two_fifths",
]


def __getattr__(name: str) -> Any:
    # Only the estimator needs scikit-learn, which takes a second to import.
    if name in ("Guarantee", "LabelProportionClassifier"):
        return getattr(import_module("harness.llp.estimator"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
