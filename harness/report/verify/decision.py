"""What `harness decide` prints. It is plain text, since a richer library is slow to import."""

from collections.abc import Iterator

from harness.report.verify.glossary import MARKS
from harness.report.verify.phrases import describe_case, describe_remarks, describe_tightest
from harness.results import CheckResult, Scope, Verdict

_PASSES = {
    Scope.PROVED: "proved",
    Scope.LISTED: "proved, in each of its finitely many cases",
    Scope.SAMPLED: "sampled only",
}


def decision_lines(check: CheckResult) -> Iterator[str]:
    """The first says the verdict, and the others are its details."""
    title = f"{MARKS[check.verdict]} {check.verdict}"
    if found := check.counterexample:
        sides = found.comparison
        yield f"{title}: {check.message}" + f" at {describe_case(sides)}" * bool(sides.case)
        if sides.symbol:
            yield from (f"left:  {sides.left}", f"right: {sides.right}")
    elif check.verdict is Verdict.PASS and check.scope:
        yield f"{title}: {_PASSES[check.scope]}" + f", {check.message}" * bool(check.message)
        yield from check.proof
        tight = (c for c in check.tightest if c.slack is not None and c.symbol != "=" and c.case)
        yield from map(describe_tightest, tight)
    else:
        yield f"{title}: {check.message}"
    yield from describe_remarks(check)
