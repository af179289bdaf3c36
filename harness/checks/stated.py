"""`claim.states`: a check that is its own statement."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from dataclasses import replace as changed
from typing import Any

import numpy as np
from msgspec.structs import replace

from harness.checks import verdicts
from harness.formulas.tokens import tokens
from harness.mistakes import ClaimError
from harness.results import CheckResult, MutantResult, Verdict
from harness.statements.deciding import blank, decide_at, decide_statement, refute
from harness.statements.reading import read_statement
from harness.statements.statement import Statement


@dataclass(frozen=True)
class Stated:
    statement: Statement
    mutants: Mapping[str, Statement]
    location: str
    seconds = None


def read_stated(
    text: str, given: str | Iterable[str], mutants: Mapping[str, str], location: str
) -> Stated:
    given = [given] if isinstance(given, str) else list(given)
    if not isinstance(mutants, Mapping) or not all(isinstance(name, str) for name in mutants):
        raise ClaimError('`mutants` is a dict of formulas by name, as in {"no square": "x >= 0"}')
    try:
        statement = read_statement(text, given)
        variants = {name: _variant(statement, mutants[name], given) for name in mutants}
    except ValueError as error:
        raise ClaimError(str(error)) from None
    return Stated(statement, variants, location)


def _variant(statement: Statement, text: str, given: list[str]) -> Statement:
    """A mutant keeps the hypotheses, unless it has its own after `for`."""
    variant = read_statement(text, given)
    if any(token.text in ("for", "=>") for token in tokens(text)):
        return read_statement(text)
    return changed(statement, conclusion=variant.conclusion)


@verdicts.outline.register
def _outline(check: Stated, name: str) -> CheckResult:
    mutants = [MutantResult(name=each, refuted=False, message="not run") for each in check.mutants]
    return replace(
        blank(check.statement, Verdict.ERROR), name=name, location=check.location, mutants=mutants
    )


@verdicts.carry_out.register
def _carry_out(check: Stated, run: verdicts.Run) -> CheckResult:
    seed = int(np.random.default_rng(run.seeds).integers(2**63))
    own = decide_statement(check.statement, seed, run.scale)
    own = replace(own, name=run.outline.name, location=check.location, mutants=run.outline.mutants)

    def mutant(name: str) -> Callable[[], MutantResult]:
        def result() -> MutantResult:
            found = refute(check.mutants[name], seed, run.scale)
            counterexample = found.counterexample if found else None
            message = "" if found else "no counterexample was found"
            return MutantResult(
                name=name,
                refuted=bool(found),
                unaided=bool(found),
                counterexample=counterexample,
                message=message,
            )

        return result

    return verdicts.with_mutants(own, [(name, mutant(name)) for name in check.mutants], run)


@verdicts.replayed.register
def _replayed(check: Stated, result: CheckResult, stored: Mapping[str, Any]) -> CheckResult:
    try:
        found = decide_at(check.statement, stored)
    except (ArithmeticError, KeyError, TypeError, ValueError) as error:
        return replace(result, message=f"the stored case cannot be read: {error!r:.200}")
    return replace(found, name=result.name, location=check.location)
