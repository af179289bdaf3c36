"""Calls a check on one case and judges what it returns."""

import copy
import inspect
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from flint import ctx
from hypothesis.errors import Frozen, UnsatisfiedAssumption

from harness.checks.check import Check
from harness.checks.judging import Judgement, Status, judge
from harness.checks.judging.balls import PRECISIONS, is_not_a_number
from harness.checks.mistakes import ClaimError, explain
from harness.checks.relations import Relation
from harness.results import Evidence


@dataclass(frozen=True, slots=True)
class Case:
    values: Mapping[str, Any]
    seed: int = 0  # of the check's `rng`
    points: Mapping[str, Any] = field(default_factory=dict)  # in the domains, before any `map`
    witness: Mapping[str, Any] | None = None  # where to take symbolic relations


@dataclass(frozen=True, slots=True)
class Finding:
    case: Case
    relation: Relation
    judgement: Judgement

    @property
    def key(self) -> object:
        """The same for one relation in every case."""
        return self.relation.label or self.relation.origin


@dataclass
class Draws:
    """Stands in for `st.data()`: records what a check draws, and then hands it out again."""

    values: list[Any]
    source: Any = field(default=None, repr=False)

    def draw(self, strategy: Any, label: Any = None) -> Any:
        if self.source is None:
            return self.values.pop(0)
        self.values.append(self.source.draw(strategy, label))
        return _fresh(self.values[-1])


class CheckFailed(Exception):
    """The check raised, or returned something that cannot be judged."""


def evaluate(check: Check, case: Case) -> list[Finding]:
    """The judged relations; none if a precondition rejected the case."""
    saved = ctx.prec
    try:
        for ctx.prec in PRECISIONS:
            findings = [_judged(check, case, relation) for relation in _relations(check, case)]
            if not any(_needs_precision(finding.judgement) for finding in findings):
                return findings
        for finding in findings:
            if is_not_a_number(finding.judgement.left) or is_not_a_number(finding.judgement.right):
                raise CheckFailed(f"{_place(finding.relation)}: a ball is NaN or infinite")
        return findings
    except (UnsatisfiedAssumption, Frozen):
        return []
    except CheckFailed:
        raise
    except (Exception, SystemExit) as error:
        raise CheckFailed(explain(error, check.path, check.location)) from error
    finally:
        ctx.prec = saved


def _needs_precision(judgement: Judgement) -> bool:
    return judgement.status is Status.UNDECIDED and judgement.evidence is Evidence.CERTIFIED


def _place(relation: Relation) -> str:
    return f"{relation.origin[0]}:{relation.origin[1]}"


def _judged(check: Check, case: Case, relation: Relation) -> Finding:
    try:
        ranges = check.bounded if check.kind == "check" else {}
        return Finding(case, relation, judge(relation, ranges, case.witness))
    except Exception as error:
        raise CheckFailed(explain(error, check.path, _place(relation))) from error


def _relations(check: Check, case: Case) -> Iterator[Relation]:
    given = {**case.values, **check.fixed}
    arguments = {**check.symbols, **{name: _fresh(value) for name, value in given.items()}}
    if check.takes_rng:
        arguments["rng"] = np.random.default_rng(case.seed)
    returned = check.function(**arguments)
    if not inspect.isgenerator(returned):
        yield _as_relation(returned)
        return
    while True:
        try:
            yield _as_relation(next(returned))
        except StopIteration as end:
            if end.value is not None:
                raise ClaimError("a check that yields must yield every relation") from None
            return


def _as_relation(value: Any) -> Relation:
    if isinstance(value, Relation):
        return value
    if value is None:
        hint = "write a precondition as assume(...), and return the relation instead of asserting"
    elif isinstance(value, list | tuple):
        hint = "yield several relations one by one"
    else:
        hint = "compare the two sides with at_most, at_least, less_than or equal"
    raise ClaimError(f"the check gave {value!r:.60}, not a relation: {hint}")


def _fresh(value: Any) -> Any:
    """A copy of anything that a check could change in place, so the case stays as it was."""
    if isinstance(value, Draws):
        live = Draws(value.values, value.source) if value.source else Draws(list(value.values))
        value.source = None
        return live
    if isinstance(value, np.ndarray | set):
        return copy.copy(value)
    if type(value) in (list, tuple):
        return type(value)(map(_fresh, value))
    if type(value) is dict:
        return {key: _fresh(item) for key, item in value.items()}
    return value
