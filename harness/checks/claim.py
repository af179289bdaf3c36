"""A claim, and the decorators that attach checks to it."""

import inspect
import itertools
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, Never, Protocol, TypeVar, overload

from harness.checks import called  # noqa: F401  # says how a function's check is run
from harness.checks.check import Check, Mutant
from harness.checks.plans.listed import Listed, Single, as_lists
from harness.checks.plans.plan import Plan
from harness.checks.plans.searched import Searched
from harness.checks.plans.symbolic import Symbolic
from harness.checks.stated import Stated, read_stated
from harness.formulas.printing import printed
from harness.macros import Macro, expand, read_macros
from harness.mistakes import ClaimError

Function = TypeVar("Function", bound=Callable[..., Any])


class Decorator(Protocol):
    def __call__(self, function: Function, /) -> Function: ...


_collected: ContextVar[list["Claim"]] = ContextVar("collected")


@contextmanager
def collecting() -> Iterator[list["Claim"]]:
    """Every claim made inside the block, also one that no variable holds at its end."""
    claims: list[Claim] = []
    token = _collected.set(claims)
    try:
        yield claims
    finally:
        _collected.reset(token)


def is_collecting() -> bool:
    return _collected.get(None) is not None


def _read_preamble(preamble: str | Path) -> dict[str, Macro]:
    advice = r"`macros` takes a pathlib.Path, or LaTeX such as r'\newcommand{\R}{\mathbb{R}}'"
    if not isinstance(preamble, str | Path):
        raise ClaimError(f"{advice}, not {preamble!r:.80}")
    text = preamble.read_text("utf-8", "replace") if isinstance(preamble, Path) else preamble
    macros = read_macros(text)
    if preamble and not macros:
        raise ClaimError(f"no macro is defined in {str(preamble)!r:.80}; {advice}")
    return macros


class Claim:
    """A mathematical statement together with the checks that could refute it.

    `uses` names the claims that its proof rests on; `unchecked` says what no program can check.
    `macros` is a paper's LaTeX preamble, as text or a path. With `expect="fail"` the statement is
    known to be false, and the claim passes while a check refutes it.

    The decorators go in any order and return the function as it was.
    """

    def __init__(
        self,
        id: str,
        statement: str = "",
        *,
        source: str = "",
        uses: Iterable[str] = (),
        unchecked: str = "",
        macros: str | Path = "",
        expect: Literal["pass", "fail"] = "pass",
    ) -> None:
        self.id, self.source, self.expect = id, source, expect
        self.uses = [uses] if isinstance(uses, str) else list(uses)
        for text in (id, statement, source, unchecked, *self.uses):
            if not isinstance(text, str):
                raise ClaimError(f"a claim's id, texts and uses are strings, not {text!r}")
        if not id.strip() or not id.isprintable():
            raise ClaimError(f"a claim's id is a short name such as 'chord-below-arc', not {id!r}")
        if expect not in ("pass", "fail"):
            raise ClaimError(f'a claim expects "pass" or "fail", not {expect!r}')
        self.macros = _read_preamble(macros)
        self._statement, self.unchecked = self.expanded(statement), self.expanded(unchecked)
        caller = sys._getframe(1)
        self.location = f"{caller.f_code.co_filename}:{caller.f_lineno}"
        self._checks: dict[Callable[..., Any], Check] = {}
        self._stated: list[tuple[str, Stated]] = []
        self.unapplied: dict[Decorator, str] = {}  # decorators written without @, and where
        _collected.get([]).append(self)

    def __repr__(self) -> str:
        return f"Claim({self.id!r})"

    @property
    def statement(self) -> str:
        """As it was given, or else the formulas that the claim states."""
        return self._statement or " ".join(check.statement.latex() for _, check in self._stated)

    @property
    def checks(self) -> dict[str, Any]:
        """By name. Functions that share a name, as in a loop, are numbered."""
        named = {}
        counters: dict[str, Iterator[int]] = {}
        functions = [(check.function.__name__, check) for check in self._checks.values()]
        for name, check in (*self._stated, *functions):
            number = next(counters.setdefault(name, itertools.count(1)))
            named[name if number == 1 else f"{name}[{number}]"] = check
        return named

    def expanded(self, text: Any) -> Any:
        """With the paper's macros written out in each string. Anything else is left as it is."""
        if isinstance(text, Mapping):
            return {name: self.expanded(value) for name, value in text.items()}
        return expand(text, self.macros) if isinstance(text, str) else text

    def states(
        self,
        statement: str,
        *,
        given: str | Iterable[str] = (),
        name: str | None = None,
        mutants: Mapping[str, str] | None = None,
    ) -> None:
        """A formula to prove or refute, typed as plain text, Unicode or LaTeX.

        `mutants` are false formulas by name, which must be refuted under the same hypotheses.
        """
        caller = sys._getframe(1)
        location = f"{caller.f_code.co_filename}:{caller.f_lineno}"
        given = map(self.expanded, [given] if isinstance(given, str) else given)
        stated = read_stated(
            self.expanded(statement), given, self.expanded(mutants or {}), location
        )
        self._stated.append((str(name or printed(stated.statement.conclusion)), stated))

    def for_all(self, /, *unnamed: Never, **domains: Any) -> Decorator:
        """Search these domains, or hypothesis strategies, for a counterexample."""
        if unnamed:
            raise ClaimError("for_all takes domains by name, as in @claim.for_all(t=reals(0, 1))")
        return self._declare(Searched(domains))

    def for_each(self, /, *rows: Mapping[str, Any], **axes: Iterable[Any]) -> Decorator:
        """Try every row with every combination of the axes."""
        if any(map(callable, rows)):
            raise ClaimError("for_each needs its cases, as in @claim.for_each(n=range(5))")
        return self._declare(Listed(as_lists(axes), rows))

    @overload
    def check(self, function: Function, /) -> Function: ...
    @overload
    def check(self, /, **domains: Any) -> Decorator: ...
    def check(self, function: Any = None, /, **domains: Any) -> Any:
        """Run once. With domains, the arguments are sympy symbols that range over them."""
        decorator = self._declare(Symbolic(domains) if domains else Single())
        return decorator if function is None else decorator(function)

    def mutant(
        self,
        name: str,
        edits: Mapping[str, str] | None = None,
        /,
        *,
        over: Mapping[str, Any] | None = None,
        at: Mapping[str, Any] | None = None,
        **values: Any,
    ) -> Decorator:
        """A false variant, with other text, keyword values or domains, that must be refuted.

        `edits` maps pieces of the check's body to what replaces them, as in {"/ 2": "/ 3"}.
        `at` is a known counterexample, which must refute it.
        """
        if not isinstance(name, str):
            raise ClaimError(
                'a mutant starts with its name: @claim.mutant("no square", {"**2": ""})'
            )
        if not all(given is None or isinstance(given, Mapping) for given in (over, at)):
            raise ClaimError("`over` and `at` are dicts, keyed by parameter name")
        edits = {} if edits is None else edits
        if not isinstance(edits, Mapping) or not all(
            isinstance(text, str) for text in (*edits, *edits.values())
        ):
            raise ClaimError('edits are a dict from text to text, as in {"/ 2": "/ 3"}')
        mutant = Mutant(name, values, dict(over or {}), at, dict(edits))
        return self._amend(lambda check: replace(check, mutants=(mutant, *check.mutants)))

    def example(self, /, **case: Any) -> Decorator:
        """A known hard case, tried first."""
        return self._amend(lambda check: replace(check, examples=(case, *check.examples)))

    def budget(self, *, cases: int | None = None, seconds: float | None = None) -> Decorator:
        """Random cases and the time limit under the default profile. Other profiles scale them."""
        for name, amount in (("cases", cases), ("seconds", seconds)):
            if amount is not None and not amount > 0:
                raise ClaimError(f"a budget's {name} must be positive, not {amount}")
        return self._amend(
            lambda check: replace(
                check, cases=cases or check.cases, seconds=seconds or check.seconds
            )
        )

    def _declare(self, plan: Plan) -> Decorator:
        def declare(check: Check) -> Check:
            if type(check.plan) is not Plan:
                raise ClaimError(
                    f"a check has one kind, not both {plan.kind} and {check.plan.kind}"
                )
            return replace(check, plan=plan)

        return self._amend(declare)

    def _amend(self, change: Callable[[Check], Check]) -> Decorator:
        def decorate(function: Function) -> Function:
            if not inspect.isfunction(inspect.unwrap(function)):
                raise ClaimError(f"a check is a function, not {function!r}")
            self.unapplied.pop(decorate, None)
            # Another decorator may stand between two of ours.
            inner = inspect.unwrap(function, stop=self._checks.__contains__)
            earlier = self._checks.pop(inner, None) or Check(function, Plan())
            self._checks[function] = change(replace(earlier, function=function))
            return function

        caller = sys._getframe(1)
        while caller.f_code.co_filename == __file__ and caller.f_back:
            caller = caller.f_back
        self.unapplied[decorate] = f"{caller.f_code.co_filename}:{caller.f_lineno}"
        return decorate
