"""Runs a claim in the calling process, for notebooks and pytest tests."""

from harness.checks.claim import Claim, is_collecting
from harness.checks.concluding import concluded
from harness.checks.verdicts import run_check
from harness.profiles import Effort
from harness.report.verify.terminal import claim_text
from harness.results import ClaimResult, Verdict
from harness.runner.loading import outline_claim


class ClaimFailed(AssertionError):
    """A claim did not pass. `result` holds the whole record."""

    def __init__(self, result: ClaimResult) -> None:
        super().__init__(claim_text(result))
        self.result = result


def verify(
    claim: Claim, *, seed: int = 0, profile: str = "full", raises: bool = True
) -> ClaimResult:
    """Run every check of the claim, and raise an AssertionError unless the verdict is `pass`.

    With `raises=False`, return the result whatever it is. Nothing is isolated and there is no time
    limit, so a debugger works.
    """
    __tracebackhide__ = True  # pytest shows the caller's line
    if not isinstance(claim, Claim):
        raise TypeError(f"verify takes a Claim, not {claim!r}")
    effort, outline = Effort(profile, seed), outline_claim(claim)
    runnable = claim.checks
    checks = [
        run_check(claim.id, c.name, runnable[c.name], seed, effort.scale)
        if c.name in runnable
        else c
        for c in outline.checks
    ]
    result = concluded(outline, checks)
    # While `harness verify` loads a file, raising would cost the result that it is about to find.
    if raises and result.verdict is not Verdict.PASS and not is_collecting():
        raise ClaimFailed(result)
    return result
