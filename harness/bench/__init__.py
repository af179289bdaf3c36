"""Solvers timed beside their peers, with every answer scored by the harness."""

from harness.bench.suite import (
    Answer,
    Extension,
    Problem,
    Score,
    Solver,
    Suite,
    SuiteError,
    Unavailable,
)
from harness.bench.targets import speedup, target

__all__ = [
    "Answer",
    "Extension",
    "Problem",
    "Score",
    "Solver",
    "Suite",
    "SuiteError",
    "Unavailable",
    "speedup",
    "target",
]
