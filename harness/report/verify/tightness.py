"""The layout of the plot of how close each inequality comes to equality."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from harness.report.verify.phrases import describe_comparison
from harness.results import ClaimResult, Verdict

WIDTH, TOP, ROW_PITCH = 550, 52, 17
VIOLATED_X, EQUALITY_X, AXIS_START, AXIS_END = 222, 272, 322, 526
SMALLEST_POWER = -6
ROUNDING = 1e-12  # a slack below this is equality
TIGHTNESS_CAPTION = (
    "Each dot is one inequality at the tightest case that was tried. "
    "The further left, the less room the bound has."
)


@dataclass(frozen=True)
class Dot:
    x: float
    title: str

    @property
    def violated(self) -> bool:
        return self.x == VIOLATED_X


@dataclass(frozen=True)
class Row:
    id: str
    y: float
    dots: Sequence[Dot]


@dataclass(frozen=True)
class Tightness:
    rows: Sequence[Row]
    ticks: Sequence[tuple[float, str]]
    width: float
    height: float


def lay_out(claims: Sequence[ClaimResult]) -> Tightness:
    """A row for each claim that has an inequality, the tightest first."""
    dots = {claim.id: found for claim in claims if (found := _dots(claim))}
    order = sorted(dots, key=lambda id: (dots[id][0].x, dots[id][-1].x))
    rows = [Row(id, TOP + index * ROW_PITCH, dots[id]) for index, id in enumerate(order)]
    labels = {-6: "≤ 10⁻⁶", -4: "10⁻⁴", -2: "1%", -1: "10%", 0: "100%"}
    ticks: list[tuple[float, str]] = [(VIOLATED_X, "violated"), (EQUALITY_X, "equality")]
    ticks += [(_x(10.0**power), labels.get(power, "")) for power in range(SMALLEST_POWER, 1)]
    return Tightness(rows, ticks, WIDTH, TOP + len(rows) * ROW_PITCH)


def _dots(claim: ClaimResult) -> list[Dot]:
    dots = []
    for check in claim.checks:
        failed = check.verdict is Verdict.FAIL
        if failed and check.counterexample:
            text = describe_comparison(check.counterexample.comparison, violated=True)
            dots.append(Dot(VIOLATED_X, f"{check.name}: {text}"))
        for tightest in check.tightest:
            slack = tightest.slack
            # In a check that did not fail, a negative slack lay within the tolerance.
            if slack is not None and tightest.symbol != "=" and not (failed and slack < 0):
                dots.append(Dot(_x(slack), f"{check.name}: {describe_comparison(tightest)}"))
    return sorted(dots, key=lambda dot: dot.x)


def _x(slack: float) -> float:
    if not slack > ROUNDING:
        return EQUALITY_X
    share = 1 - min(max(math.log10(slack), SMALLEST_POWER), 0) / SMALLEST_POWER
    return round(AXIS_START + share * (AXIS_END - AXIS_START), 1)
