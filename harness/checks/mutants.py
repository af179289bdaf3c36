"""Puts a false variant through the same plan as its check."""

from collections.abc import Mapping
from typing import Any

from harness.checks.check import Mutant
from harness.checks.exploring import counterexample_of, explore
from harness.checks.plans.inquiry import Inquiry
from harness.checks.plans.plan import Plan
from harness.results import MutantResult


def run_mutant(
    inquiry: Inquiry, mutant: Mutant, examples: tuple[Mapping[str, Any], ...]
) -> MutantResult:
    """`inquiry` is into the variant, and `examples` are those of the check itself."""
    plan, tally = inquiry.check.plan, explore(inquiry)
    found = tally.violation
    failure = f" (an exception refutes nothing: {tally.error.message})" if tally.error else ""
    if mutant.at is not None:
        known = inquiry.refutation(plan.given(mutant.at, inquiry.new_seed()))
        if known is None:
            message = f"`at` does not refute it{failure}"
            return MutantResult(name=mutant.name, refuted=False, message=message)
        found = found or known
    for example in examples:
        if not found and _fits(example, plan, mutant):
            found = inquiry.refutation(plan.given(example, inquiry.new_seed()))
    if found and inquiry.repeats(found):
        return MutantResult(
            name=mutant.name,
            refuted=True,
            unaided=tally.violation is not None,
            counterexample=counterexample_of(inquiry.check, tally, found),
        )
    message = f"no violation in {tally.cases} cases{failure}"
    return MutantResult(name=mutant.name, refuted=False, message=message)


def _fits(example: Mapping[str, Any], plan: Plan, mutant: Mutant) -> bool:
    """Whether an example of the check is known to lie in the mutant's domain."""
    plain = {name for name, domain in plan.domains.items() if not domain.steps}
    return mutant.over.keys() <= plain & example.keys() and not plan.outside(example)
