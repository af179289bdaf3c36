"""Turns of phrase that the reports of both kinds of run share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from harness.results import BenchRun, VerifyRun


@dataclass(frozen=True)
class Headline:
    state: Literal["passed", "not passed", "incomplete", "partial"]
    sentence: str
    notes: Sequence[str] = ()


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def describe_environment(run: VerifyRun | BenchRun) -> str:
    return "; ".join(f"{name} {value}" for name, value in run.environment.items())
