"""Finding suites by name or path, and choosing which solver meets which problem."""

import difflib
import importlib
import pkgutil
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from itertools import product
from pathlib import Path

from harness.bench import suites
from harness.bench.suite import Extension, Problem, Solver, Suite, SuiteError
from harness.mistakes import explain
from harness.runner.sources import Source


@dataclass(frozen=True)
class Heat:
    """One problem and the solvers that meet on it."""

    suite: Suite
    problem: Problem
    solvers: Sequence[Solver]


def bundled_names() -> list[str]:
    return [module.name.replace("_", "-") for module in pkgutil.iter_modules(suites.__path__)]


def select(
    selectors: Sequence[str],
    profile: str,
    problems: Sequence[str] = (),
    solvers: Sequence[str] = (),
) -> list[Heat]:
    """The heats of the named suites and files; `problems` and `solvers` are glob patterns.

    Of a suite that is only extended, just the problems that concern the additions are run.
    """
    whole: dict[str, Suite] = {}
    extensions: dict[str, list[Extension]] = defaultdict(list)
    distinct = {Path(selector).resolve(): selector for selector in selectors or bundled_names()}
    for selector in distinct.values():
        found = _find(selector)
        if isinstance(found, Extension):
            extensions[found.name].append(found)
        elif whole.setdefault(found.name, found) is not found:
            raise SuiteError(f"two suites are named {found.name!r}")

    heats = []
    for name in {**whole, **extensions}:
        base = whole.get(name) or _bundled(name)
        new_problems = [problem for part in extensions[name] for problem in part.problems]
        new_solvers = [solver for part in extensions[name] for solver in part.solvers]
        suite = replace(
            base, problems=[*base.problems, *new_problems], solvers=[*base.solvers, *new_solvers]
        )
        for problem in suite.problems:
            if not _is_chosen(problem, profile, problems):
                continue
            field = [
                solver
                for solver in suite.solvers
                if _is_chosen(solver, profile, solvers) and _applies(solver, problem)
            ]
            is_new = problem.name in (p.name for p in new_problems)
            if is_new and not any(_applies(solver, problem) for solver in suite.solvers):
                raise SuiteError(f"no solver of {name} applies to the problem {problem.name!r}")
            if field and (name in whole or is_new or any(s in new_solvers for s in field)):
                heats.append(Heat(suite, problem, field))
    if not heats:
        raise SuiteError(f"nothing selected: no solver meets a problem in the {profile} profile")
    return heats


def left_out(heats: Sequence[Heat]) -> list[tuple[str, str, str]]:
    """The suite, problem and solver of each row that these heats lack of the full profile."""
    chosen = {(heat.suite.name, heat.problem.name, s.name) for heat in heats for s in heat.solvers}
    return [
        key
        for suite in {heat.suite.name: heat.suite for heat in heats}.values()
        for problem, solver in product(suite.problems, suite.solvers)
        if (key := (suite.name, problem.name, solver.name)) not in chosen
        if "full" in problem.profiles and "full" in solver.profiles and _may_apply(solver, problem)
    ]


def _may_apply(solver: Solver, problem: Problem) -> bool:
    """A fault in a pair that was not chosen must not stop the run."""
    with suppress(SuiteError):
        return _applies(solver, problem)
    return True


def _is_chosen(entry: Problem | Solver, profile: str, patterns: Sequence[str]) -> bool:
    matches = (entry.name == pattern or fnmatchcase(entry.name, pattern) for pattern in patterns)
    return profile in entry.profiles and (not patterns or any(matches))


def _applies(solver: Solver, problem: Problem) -> bool:
    try:
        return solver.applies(problem)
    except Exception as error:
        raise SuiteError(
            f"cannot tell whether {solver.name} applies to {problem.name}: {explain(error)}"
        ) from error


def _find(selector: str) -> Suite | Extension:
    if selector.endswith(".py") or Path(selector).name != selector:
        return _load(Path(selector))
    return _bundled(selector)


def _bundled(name: str) -> Suite:
    names = bundled_names()
    if name.replace("_", "-") not in names:
        nearest = difflib.get_close_matches(name, names, n=1)
        advice = f"Did you mean {nearest[0]}?" if nearest else f"There are: {', '.join(names)}."
        raise SuiteError(f"no suite is named {name!r}. {advice}")
    return importlib.import_module(f"{suites.__name__}.{name.replace('-', '_')}").suite


def _load(path: Path) -> Suite | Extension:
    """The file's `suite`. It may import a plain module that lies beside it."""
    if not path.is_file():
        raise SuiteError(f"{path} is not a Python file")
    source = Source.at(path)
    try:
        found = getattr(source.execute(), "suite", None)
    except (Exception, SystemExit) as error:
        raise SuiteError(f"cannot load {explain(error, source.name)}") from error
    if not isinstance(found, Suite | Extension):
        raise SuiteError(f"{path} must set `suite` to a Suite or an Extension from harness.bench")
    return found
