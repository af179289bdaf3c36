"""Calls a check on one case and judges what it returns."""

import copy
import inspect
import random
from collections.abc import Iterator, Mapping, MutableMapping, MutableSet
from dataclasses import dataclass, field, is_dataclass, replace
from typing import Any

import numpy as np
import sympy
from flint import ctx
from hypothesis.errors import Frozen, InvalidState, StopTest, UnsatisfiedAssumption

from harness.checks.check import Check
from harness.checks.judging import Judgement, Status, judge
from harness.checks.judging.balls import PRECISIONS, is_not_a_number
from harness.checks.mistakes import ClaimError, explain
from harness.checks.relations import Relation, made


@dataclass(frozen=True, slots=True)
class Case:
    values: Mapping[str, Any]
    seed: int = 0  # of the check's `rng`, and of the global generators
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
            findings = _findings(check, case)
            if not any(finding.judgement.wants_precision for finding in findings):
                return findings
            # Balls that a domain's `map` makes should gain precision too.
            with ctx.workprec(PRECISIONS[-1]):
                rebuilt = {name: check.bounded[name].build(p) for name, p in case.points.items()}
            case = replace(case, values={**case.values, **rebuilt})
        for finding in findings:
            if is_not_a_number(finding.judgement.left) or is_not_a_number(finding.judgement.right):
                raise CheckFailed(f"{_place(finding.relation)}: a ball is NaN or infinite")
        return findings
    except CheckFailed:
        raise
    except (KeyboardInterrupt, StopTest):
        raise
    except BaseException as error:  # sys.exit and pytest.skip are errors too
        raise CheckFailed(explain(error, check.path, check.location)) from error
    finally:
        ctx.prec = saved


def _findings(check: Check, case: Case) -> list[Finding]:
    findings: list[Finding] = []
    token = made.set([])
    try:
        for relation in _relations(check, case):
            findings.append(_judged(check, case, relation))
        if forgotten := set(made.get()) - {finding.relation for finding in findings}:
            place = min(map(_place, forgotten))
            raise CheckFailed(f"{place}: this relation is never judged: return or yield it")
    except (UnsatisfiedAssumption, Frozen, InvalidState):
        # A precondition covers only what comes after it.
        return findings if any(f.judgement.status is not Status.HOLDS for f in findings) else []
    finally:
        made.reset(token)
    if not findings and "return" in check.words:
        raise ClaimError(
            "the check returned before its first relation: write a precondition as assume(...)"
        )
    return findings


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
    seed_global_generators(case.seed)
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


def seed_global_generators(seed: int) -> None:
    """For a check that uses them after all. Hypothesis would give every case the same sample."""
    random.seed(seed)
    np.random.seed(seed % 2**32)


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
    if isinstance(value, float | int):
        return value
    if isinstance(value, Draws):
        live = Draws(value.values, value.source) if value.source else Draws(list(value.values))
        value.source = None
        return live
    if type(value) in (list, tuple):
        return type(value)(map(_fresh, value))
    if type(value) is dict:
        return {key: _fresh(item) for key, item in value.items()}
    return copy.deepcopy(value) if _is_mutable(value) else value


def _is_mutable(value: Any) -> bool:
    if is_dataclass(value):
        return not isinstance(value, type) and type(value).__hash__ is None
    return isinstance(value, np.ndarray | MutableSet | MutableMapping | sympy.MutableDenseMatrix)
