"""A certificate in words."""

from harness.proofs.certificate import Step
from harness.proofs.goal import Goal


def outline(goal: Goal, step: Step) -> list[str]:
    return [f"By polynomial sign conditions, in {step.size} steps."]
