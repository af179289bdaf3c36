"""What a suite is made of: problems, solvers, and the scoring that stands apart from both."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from numbers import Real
from typing import Any

from harness.results import BenchRow, BenchTarget

PROFILES = ("quick", "full")


class SuiteError(ValueError):
    """A suite that cannot be found, loaded or run as it is written."""


class Unavailable(Exception):
    """Raised by a solver that is not installed. Its row is `skipped`, with this message."""


@dataclass(frozen=True)
class Problem:
    """`build(**parameters)` runs once, and every solver gets its own copy of the result."""

    name: str
    build: Callable[..., Any]
    parameters: Mapping[str, Any] = field(default_factory=dict)
    _: KW_ONLY
    family: str = ""  # problems of one family differ in size alone
    size: float = 0
    size_name: str = "size"
    profiles: Collection[str] = PROFILES
    raced: bool = True  # False compares quality alone: one call, and no speed ratio
    timeout: float | None = None  # seconds for one call

    def __post_init__(self) -> None:
        _check_entry(self, self.build)
        if not isinstance(self.size, Real) or not math.isfinite(self.size):
            raise SuiteError(f"{self.name}: the size must be a number, not {self.size!r}")


@dataclass(frozen=True)
class Solver:
    """Only `solve(prepare(data))` is timed, and `prepare` runs anew before every call."""

    name: str
    solve: Callable[[Any], Any]
    _: KW_ONLY
    ours: bool = False  # the run fails if it is wrong, and `--compare` watches its speed
    applies: Callable[[Problem], bool] = lambda problem: True
    prepare: Callable[[Any], Any] = lambda data: data
    requires: Sequence[str] = ()  # modules, imported ahead of timing; skipped if one is missing
    version: Callable[[], str] | None = None  # of an outside program; may raise Unavailable
    profiles: Collection[str] = PROFILES
    raced: bool = True  # False for a yardstick or another task: neither has nor sets a ratio
    rounds: int | None = None  # by default as many as the profile has time for
    timeout: float | None = None  # seconds for one call

    def __post_init__(self) -> None:
        _check_entry(self, self.solve)
        if isinstance(self.requires, str):
            object.__setattr__(self, "requires", (self.requires,))
        if self.rounds is not None and self.rounds < 1:
            raise SuiteError(f"{self.name}: rounds must be at least 1, not {self.rounds}")


@dataclass(frozen=True)
class Answer:
    """What a solver returns when it has more to tell than the bare value."""

    value: Any
    _: KW_ONLY
    claimed_optimal: bool | None = None
    seconds: float | None = None  # the time inside an outside program, without its start-up
    peak_bytes: int | None = None  # with `seconds`: that program's memory beyond the data
    measures: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Score:
    """The harness's judgement of one answer."""

    accuracy: float | None
    name: str = "error"
    _: KW_ONLY
    correct: bool = True
    higher_is_better: bool = False
    measures: Mapping[str, float] = field(default_factory=dict)
    message: str = ""


@dataclass(frozen=True)
class Suite:
    name: str
    description: str = ""
    _: KW_ONLY
    problems: Sequence[Problem]
    solvers: Sequence[Solver]
    score: Callable[[Problem, Any, Any], Score]  # of the problem, its data and an answer's value
    # A second look at one score, given those of all solvers on the problem, itself included.
    regrade: Callable[[Problem, Score, Sequence[Score]], Score] = lambda problem, own, scores: own
    targets: Callable[[Sequence[BenchRow]], Iterable[BenchTarget]] = lambda rows: ()

    def __post_init__(self) -> None:
        _check_members(self)


@dataclass(frozen=True)
class Extension:
    """Further problems or solvers for the bundled suite of this name."""

    name: str
    _: KW_ONLY
    problems: Sequence[Problem] = ()
    solvers: Sequence[Solver] = ()

    def __post_init__(self) -> None:
        _check_members(self)


def _check_entry(entry: Problem | Solver, function: object) -> None:
    if not isinstance(entry.name, str) or not callable(function):
        raise SuiteError(f"a {type(entry).__name__} takes a name and then a function")
    if isinstance(entry.profiles, str):
        object.__setattr__(entry, "profiles", (entry.profiles,))
    if unknown := set(entry.profiles) - set(PROFILES):
        raise SuiteError(f"{entry.name}: the profiles are quick and full, not {min(unknown)!r}")
    if entry.timeout is not None and not entry.timeout > 0:
        raise SuiteError(f"{entry.name}: the timeout must be positive, not {entry.timeout}")


def _check_members(suite: Suite | Extension) -> None:
    for attribute, kind in (("problems", Problem), ("solvers", Solver)):
        members = tuple(getattr(suite, attribute))
        object.__setattr__(suite, attribute, members)
        if not all(isinstance(member, kind) for member in members):
            raise SuiteError(f"{suite.name}: each of the {attribute} must be a {kind.__name__}")
        for name, count in Counter(member.name for member in members).items():
            if count > 1:
                raise SuiteError(f"{suite.name} has {count} {attribute} named {name!r}")
