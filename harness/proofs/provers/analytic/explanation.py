"""A proof, or the lack of one, in words."""

from harness.proofs.certificate import Step
from harness.proofs.goal import Goal
from harness.proofs.rules.analytic.regions import Region


def outline(goal: Goal, step: Step) -> list[str]:
    return [f"By interval arithmetic and calculus, in {step.size} steps."]


def obstacle(goal: Goal, left_over: Region | None) -> str:
    return str(left_over and left_over.box)
