"""A claim's record, from its outline and the results of its checks.

With `expect="fail"` the statement is known to be false, and the claim passes while it is refuted.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from harness.results import CheckResult, ClaimResult, Scope, Verdict, worst


def concluded(claim: ClaimResult, checks: Sequence[CheckResult]) -> ClaimResult:
    # Only the outline has the docstrings with the paper's macros written out.
    descriptions = {check.name: check.description for check in claim.checks}
    checks = [replace(check, description=descriptions[check.name]) for check in checks]
    if claim.expect == "fail":
        is_refuted = any(check.verdict is Verdict.FAIL for check in checks)
        checks = [as_expected(check) if is_refuted else _unrefuted(check) for check in checks]
    return replace(claim, checks=checks, verdict=worst(check.verdict for check in checks))


def as_expected(check: CheckResult) -> CheckResult:
    """A failure becomes a pass that keeps its counterexample. No mutant was tried after it."""
    if check.verdict is not Verdict.FAIL:
        return check
    return replace(check, verdict=Verdict.PASS, mutants=[])


def _unrefuted(check: CheckResult) -> CheckResult:
    """Like a mutant that survives, it is `weak`: there is no counterexample to fail with."""
    if check.verdict is not Verdict.PASS:
        return check
    finding = (
        "this check is proved" if check.scope is Scope.PROVED else "no counterexample was found"
    )
    message = (
        f"the claim is expected to fail, but {finding}; "
        'give a known counterexample as an example, or remove expect="fail"'
    )
    return replace(check, verdict=Verdict.WEAK, message=message)
