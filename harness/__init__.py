"""Lemma Harness turns theorems into programs that can fail."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hypothesis import assume as assume

    from harness.checks.claim import Claim as Claim
    from harness.checks.domains import arrays as arrays
    from harness.checks.domains import integers as integers
    from harness.checks.domains import rationals as rationals
    from harness.checks.domains import reals as reals
    from harness.checks.relations import Relation as Relation
    from harness.checks.relations import at_least as at_least
    from harness.checks.relations import at_most as at_most
    from harness.checks.relations import equal as equal
    from harness.checks.relations import less_than as less_than
    from harness.checks.relations import mean_of as mean_of
    from harness.runner.inline import verify as verify

# Names load on first use, so that `harness --help` and the solvers do not pay for them.
_HOMES = {
    "assume": "hypothesis",
    "Claim": "harness.checks.claim",
    "verify": "harness.runner.inline",
    **dict.fromkeys(("arrays", "integers", "rationals", "reals"), "harness.checks.domains"),
    **dict.fromkeys(
        ("Relation", "at_least", "at_most", "equal", "less_than", "mean_of"),
        "harness.checks.relations",
    ),
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'harness' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
