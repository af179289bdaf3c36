"""Judges a relation by the rule for the weaker of its two sides."""

from harness.checks.judging.dispatch import judge
from harness.checks.judging.judgement import Judgement, Status

__all__ = ["Judgement", "Status", "judge"]
