"""Runs a claim in the calling process, for notebooks and pytest tests."""

from msgspec.structs import replace

from harness.checks.claim import Claim
from harness.checks.verdicts import run_check
from harness.report.terminal import claim_text
from harness.results import ClaimResult, Verdict, worst
from harness.runner.loading import outline_claim
from harness.runner.profiles import Effort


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
    effort, outline = Effort(profile, seed), outline_claim(claim)
    checks = [
        run_check(claim.id, name, check, seed, effort.scale) for name, check in claim.checks.items()
    ] or outline.checks
    result = replace(outline, checks=checks, verdict=worst(check.verdict for check in checks))
    if raises and result.verdict is not Verdict.PASS:
        raise ClaimFailed(result)
    return result
