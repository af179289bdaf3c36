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
    subject: str = "Verification"

    @property
    def title(self) -> str:
        return f"{self.subject}: {self.state}"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listing(names: Sequence[str], most: int = 5, separator: str = ", ") -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return separator.join(names[:most]) + more


def describe_environment(run: VerifyRun | BenchRun) -> str:
    return "; ".join(f"{name} {value}" for name, value in run.environment.items())
