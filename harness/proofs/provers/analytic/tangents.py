"""Choose the point and the bends for `tangent_plane`, from a quadratic model of the function."""

from flint import arb, fmpq

from harness.formulas.derivatives import derivative
from harness.formulas.ranges import Interval
from harness.proofs.certificate import Step
from harness.proofs.provers.analytic import samples
from harness.proofs.provers.analytic.search import INAPPLICABLE, Search
from harness.proofs.rules.analytic import enclosures
from harness.proofs.rules.analytic.regions import Region

_MOST_VARIABLES = 4
_SWEEPS = 8
_BEND_FRACTIONS = (0, 1 / 16, 1 / 4, 1 / 2, 1.01)


def by_tangent_plane(search: Search, goal: Region) -> Step | None:
    count = len(goal.expression.variables)
    if not 1 < count <= _MOST_VARIABLES or not goal.is_bounded:
        return None
    search.charge(goal, 5 * count**2)
    try:
        f, box = enclosures.on_hull(goal)
        matrix = enclosures.hessian(goal)
    except INAPPLICABLE:
        return None
    if not all(entry.is_finite() for row in matrix for entry in row):
        return None
    bends = _bends(matrix, list(box.values()))
    corners = samples.corners(goal.box, f.variables)
    zeros = [i for i, value in enumerate(corners.of(f)) if value.is_zero()]
    if zeros:
        point = [corners.point(zeros[0])[name].mid() for name in box]
    else:
        centre = samples.Samples({name: [span.middle] for name, span in box.items()}, 1)
        slopes = [centre.of(derivative(f, name))[0] for name in box]
        point = _lowest(slopes, matrix, bends, list(box.values()))
    if not all(x.is_finite() for x in point):
        return None
    return search.by(enclosures.tangent_plane, goal, _exact(point), _exact(bends))


def _exact(values: list[arb]) -> tuple[fmpq, ...]:
    return tuple(x.mid().fmpq() for x in values)


def _bends(matrix: list[list[arb]], spans: list[Interval]) -> list[arb]:
    """A fraction of what makes the matrix diagonally dominant, once the box is scaled to a cube."""
    widths = [high - low for low, high in spans]
    enough = []
    for i, row in enumerate(matrix):
        others = sum(abs(row[j]).upper() * widths[j] for j in range(len(row)) if j != i)
        enough.append((others / widths[i] - row[i].lower()).max(row[i].rad()).upper())
    for fraction in _BEND_FRACTIONS:
        bends = [(each * fraction).mid() for each in enough]
        if enclosures.is_positive_definite(matrix, bends):
            break
    return bends


def _lowest(
    slopes: list[arb], matrix: list[list[arb]], bends: list[arb], spans: list[Interval]
) -> list[arb]:
    """By descent in one coordinate at a time, from the middle."""
    steps = [arb(0)] * len(spans)
    for _ in range(_SWEEPS):
        for i, (row, span) in enumerate(zip(matrix, spans, strict=True)):
            pull = slopes[i] + sum(row[j].mid() * d for j, d in enumerate(steps) if j != i)
            reach = ((span.high - span.low) / 2).mid()
            steps[i] = min(max((-pull / (row[i].mid() + bends[i])).mid(), -reach), reach)
    return [
        min(max((s.middle + d).mid(), s.low), s.high) for s, d in zip(spans, steps, strict=True)
    ]
