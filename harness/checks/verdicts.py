"""Runs a check and its mutants, whether it is a function (`called`) or a formula (`stated`)."""

import time
import zlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import singledispatch
from typing import Any

import numpy as np
from msgspec.structs import replace

from harness.checks.strands import joined
from harness.mistakes import explain
from harness.profiles import Progress
from harness.results import CheckResult, MutantResult, Verdict


@dataclass(frozen=True)
class Run:
    outline: CheckResult
    seeds: np.random.SeedSequence
    scale: float  # multiplies the budgets
    interim: Callable[[CheckResult], None]  # told what should stand if the process is lost
    running: Callable[[str], None] | None  # told of each case before it runs
    progress: Callable[[Progress], None] | None
    strand: int


@singledispatch
def outline(check: Any, name: str) -> CheckResult:
    """The record of a check that has not run, which is an error until a result replaces it."""
    raise NotImplementedError


@singledispatch
def count_strands(check: Any, scale: float) -> int:
    return 1


@singledispatch
def carry_out(check: Any, run: Run) -> CheckResult:
    raise NotImplementedError


@singledispatch
def replayed(check: Any, result: CheckResult, stored: Mapping[str, Any]) -> CheckResult:
    raise NotImplementedError


def run_check(claim_id: str, name: str, check: Any, seed: int, scale: float = 1) -> CheckResult:
    """All its strands in turn."""
    strands = range(count_strands(check, scale))
    result = joined(run_strand(claim_id, name, check, seed, scale, strand) for strand in strands)
    assert result is not None
    return result


def run_strand(
    claim_id: str,
    name: str,
    check: Any,
    seed: int,
    scale: float,
    strand: int,
    interim: Callable[[CheckResult], None] = lambda result: None,
    running: Callable[[str], None] | None = None,
    progress: Callable[[Progress], None] | None = None,
) -> CheckResult:
    """The result depends on nothing but the arguments."""
    started, result = time.perf_counter(), outline(check, name)
    seeds = np.random.SeedSequence([seed, zlib.crc32(ascii((claim_id, name)).encode()), strand])
    try:
        result = carry_out(check, Run(result, seeds, scale, interim, running, progress, strand))
    except Exception as error:
        path = result.location.rpartition(":")[0]
        result = replace(result, message=explain(error, path, result.location))
    return replace(result, seconds=round(time.perf_counter() - started, 4))


def replay_case(name: str, check: Any, stored: Mapping[str, Any]) -> CheckResult:
    """The verdict on one stored case alone."""
    return replayed(check, replace(outline(check, name), mutants=[]), stored)


def with_mutants(
    own: CheckResult, mutants: Iterable[tuple[str, Callable[[], MutantResult]]], run: Run
) -> CheckResult:
    if own.verdict in (Verdict.FAIL, Verdict.ERROR):
        return own
    results = []
    for name, try_mutant in mutants:
        lost = f"the check is {own.verdict}, but mutant {name!r} did not finish"
        run.interim(replace(own, verdict=Verdict.ERROR, scope=None, message=lost))
        results.append(try_mutant())
    if survivors := [f"mutant {m.name!r} survived: {m.message}" for m in results if not m.refuted]:
        message = "\n".join([own.message, *survivors]).strip()
        return replace(own, mutants=results, verdict=Verdict.WEAK, message=message)
    return replace(own, mutants=results)
