"""A long search falls into strands, which different workers can run side by side.

Strand 0 is the check with its mutants, and each further strand searches on from its own seed.
They count in order, up to the first that fails, so the result is the same on any number of workers.
"""

from collections.abc import Iterable

from msgspec.structs import replace

from harness.results import CheckResult, Comparison, Verdict

FEWEST_CASES = 1000  # of a search that is shared
CASES_PER_STRAND = 250
MOST_STRANDS = 16
# A later strand's tightest case replaces the first's only if it is tighter by this much.
CLEARLY_TIGHTER = 1e-4


def strands_for(cases: int) -> int:
    return min(cases // CASES_PER_STRAND, MOST_STRANDS) if cases >= FEWEST_CASES else 1


def joined(strands: Iterable[CheckResult | None]) -> CheckResult | None:
    """The check's result, or None while it depends on a strand that is still None."""
    parts: list[CheckResult] = []
    for part in strands:
        if part is None:
            return None
        parts.append(part)
        if part.verdict in (Verdict.FAIL, Verdict.ERROR):
            break
    first, *later = parts
    # A later strand with little to compare takes nothing from the first.
    telling = [part for part in later if part.verdict not in (Verdict.PASS, Verdict.WEAK)]
    result = max([first, *telling], key=lambda part: list(Verdict).index(part.verdict))
    others = [part for part in parts if part is not result and part.cases]
    more = f"; and {sum(part.cases for part in others)} cases in other strands of the search"
    return replace(
        result,
        cases=sum(part.cases for part in parts),
        seconds=round(sum(part.seconds for part in parts), 4),
        coverage=result.coverage + more * bool(others),
        tightest=[_tightest(own, others) for own in result.tightest],
    )


def _relation(comparison: Comparison) -> str:
    """The label without the element or the direction."""
    return comparison.label.partition("[")[0]


def _tightest(best: Comparison, others: list[CheckResult]) -> Comparison:
    for other in (comparison for part in others for comparison in part.tightest):
        is_same_relation = _relation(other) == _relation(best)
        if is_same_relation and other.slack is not None and best.slack is not None:
            best = other if other.slack < best.slack - CLEARLY_TIGHTER else best
    return best
