"""Rules for goals with exponentials, logarithms, powers and the like, and for identities.

`cases.on_box` turns a `Goal` into a `Region`, which every other rule takes.
"""

from collections.abc import Callable
from typing import Any

from harness.proofs.rules.analytic import algebra, calculus, cases, enclosures, substitutions

RULES: list[Callable[..., Any]] = [
    cases.on_box,
    cases.off_box,
    cases.cut,
    cases.peel,
    cases.either_sign,
    cases.both_branches,
    cases.one_branch,
    cases.name_floor,
    cases.contradict,
    cases.forget,
    cases.both_ways,
    cases.one_way,
    substitutions.solve_for,
    substitutions.on_circle,
    substitutions.stretch,
    substitutions.invert,
    enclosures.enclose,
    enclosures.taylor_form,
    enclosures.mean_value_form,
    enclosures.tangent_plane,
    algebra.cancel,
    algebra.small_angle,
    algebra.sign_factors,
    algebra.divide_by,
    algebra.add_up,
    algebra.raise_sides,
    algebra.take_logarithms,
    calculus.by_continuity,
    calculus.monotone,
    calculus.concave,
    calculus.valley,
]
