"""Rules for algebraic goals.

`translation` negates a goal, which leaves systems of polynomial sign conditions (`system`) that are
to have no solution. `reductions` and `radicals` make a system simpler. `differences`, `cells` and
`squares` refute one. What a rule leaves goes through `simplification`.
"""

from collections.abc import Callable
from typing import Any

from harness.proofs.rules.algebraic import (
    cells,
    differences,
    radicals,
    reductions,
    squares,
    translation,
)

RULES: list[Callable[..., Any]] = [
    translation.as_polynomials,
    reductions.by_sign,
    reductions.leave_boundary,
    reductions.keep_constraints,
    reductions.release_definitions,
    reductions.solve_linear,
    reductions.by_root,
    reductions.add_resultant,
    reductions.name_ratio,
    reductions.affine_coordinates,
    reductions.power_coordinates,
    reductions.homogenise,
    reductions.fix_scale,
    radicals.raise_to_power,
    radicals.tangent_bound,
    differences.difference_substitution,
    cells.on_the_line,
    cells.open_cells,
    cells.cells_on_surface,
    squares.sum_of_squares,
]
