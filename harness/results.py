"""The result records and their JSON form: `verify.json` and `bench.json`.

Files that a release wrote must open in every later one, so a new field needs a default.
"""

import os
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from enum import StrEnum
from pathlib import Path
from typing import Any, Literal, TypeVar

import msgspec

FORMAT = 1
MOST_LEVELS = 300

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)


class Verdict(StrEnum):
    """From best to worst."""

    PASS = "pass"
    UNDECIDED = "undecided"
    WEAK = "weak"
    ERROR = "error"
    FAIL = "fail"


class Evidence(StrEnum):
    """From strongest to weakest."""

    EXACT = "exact"
    CERTIFIED = "certified"
    NUMERIC = "numeric"
    STATISTICAL = "statistical"


class Scope(StrEnum):
    """What a pass covers, from most to least."""

    PROVED = "proved"  # every point of an infinite domain
    LISTED = "listed"  # every one of finitely many cases
    SAMPLED = "sampled"  # the cases that search tried


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    """The worst verdict; `weak` for none at all, since nothing was compared."""
    return max(verdicts, key=list(Verdict).index, default=Verdict.WEAK)


def weakest(evidence: Iterable[Evidence]) -> Evidence | None:
    return max(evidence, key=list(Evidence).index, default=None)


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    """In order of first appearance."""
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def narrowest(scopes: Iterable[Scope | None]) -> Scope | None:
    return max(filter(None, scopes), key=list(Scope).index, default=None)


class Record(msgspec.Struct, frozen=True, kw_only=True):
    pass


class Comparison(Record, frozen=True, kw_only=True):
    """One relation at one case, as text."""

    label: str
    left: str
    symbol: str
    right: str
    evidence: Evidence
    case: dict[str, str] = {}
    # (right - left) / max(|left|, |right|) for ≤: 0 is equality. Tolerances are left out.
    # None where the sides have no distance, as with sets or symbols.
    slack: float | None = None
    # Only those that the check overrode.
    tolerances: dict[str, str] = {}


class Counterexample(Record, frozen=True, kw_only=True):
    comparison: Comparison
    # The arguments by value, which `harness replay` reads. None if they cannot be stored.
    values: dict[str, Any] | None = None


class MutantResult(Record, frozen=True, kw_only=True):
    name: str
    refuted: bool
    unaided: bool = False  # search found the counterexample without `at` or an example
    counterexample: Counterexample | None = None
    message: str = ""


class HypothesisResult(Record, frozen=True, kw_only=True):
    text: str
    # A counterexample to the statement without this hypothesis. None if a short search found none.
    fails_without: dict[str, str] | None = None


class CheckResult(Record, frozen=True, kw_only=True):
    name: str
    verdict: Verdict
    evidence: Evidence | None = None
    scope: Scope | None = None  # None unless the cases held, and in files from before 0.2
    cases: int = 0
    counterexample: Counterexample | None = None
    mutants: list[MutantResult] = []
    kind: Literal["for_all", "for_each", "check", "states", "import"] = "check"
    description: str = ""  # the docstring
    coverage: str = ""  # what the cases ranged over, in words
    message: str = ""  # why it did not pass; may have several lines
    location: str = ""  # file:line
    tightest: list[Comparison] = []  # one for each relation
    proof: list[str] = []  # in outline
    hypotheses: list[HypothesisResult] = []
    notes: list[str] = []  # what else a reader should know, such as the points that were skipped
    seconds: float = 0.0


class ClaimResult(Record, frozen=True, kw_only=True):
    id: str
    verdict: Verdict
    source: str = ""
    checks: list[CheckResult] = []
    statement: str = ""  # text, with LaTeX between dollar signs
    uses: list[str] = []
    unchecked: str = ""
    path: str = ""  # relative to the bundled claims if bundled, else as the user named it
    bundled: bool = False
    rerun: str = ""  # a shell command
    # "fail" for a statement that is known to be false. It passes while a check refutes it.
    expect: Literal["pass", "fail"] = "pass"
    unknown_uses: list[str] = []  # those of `uses` that no claim was found to have as its id


class Shard(Record, frozen=True, kw_only=True):
    """Part `index` (from 1) of `count`. The parts of one run share a `plan`."""

    plan: str  # a digest of the seed, the profile, and all selected checks with their files
    index: int = 1
    count: int = 1


class VerifyRun(Record, frozen=True, kw_only=True):
    format: int = FORMAT
    seed: int
    claims: list[ClaimResult]
    profile: str = "full"
    selectors: list[str] = []  # as on the command line; none stands for all bundled claims
    is_selection: bool = False  # the selectors pick some claims out of a project
    # Checks are dealt out to shards, so one claim can have checks in several files.
    shards: list[Shard] = []
    # Why results are lacking: an interrupt, a missing shard. Any entry keeps the run from green.
    incomplete: list[str] = []
    started: str = ""  # ISO 8601
    seconds: float = 0.0
    environment: dict[str, str] = {}

    @property
    def passed(self) -> bool:
        return not self.incomplete and worst(c.verdict for c in self.claims) is Verdict.PASS


class BenchRow(Record, frozen=True, kw_only=True):
    """One solver on one problem, scored by the harness."""

    suite: str
    problem: str
    solver: str
    status: Literal["ok", "wrong", "timeout", "crash", "skipped"]
    ours: bool = False
    family: str = ""  # problems of one family differ in size alone
    size: float = 0.0
    size_name: str = "size"
    seconds: float | None = None  # the median; for a timeout, the limit
    spread: float | None = None  # the interquartile range
    rounds: int = 0
    peak_bytes: int | None = None
    accuracy: float | None = None
    accuracy_name: str = ""
    higher_is_better: bool = False
    claimed_optimal: bool | None = None  # the solver's own word; `status` says if it was true
    # The time of the fastest correct peer over this row's. None for a wrong answer.
    speedup: float | None = None
    baseline: str = ""  # that peer
    # How it is compared with the other rows of its problem. A yardstick is not.
    contest: Literal["speed", "accuracy", "none"] = "speed"
    measures: dict[str, float] = {}  # further figures of the suite
    message: str = ""


class BenchTarget(Record, frozen=True, kw_only=True):
    """A goal of the project beside what this run measured."""

    suite: str
    description: str
    required: str
    measured: str
    met: bool | None  # None if this run could not measure it
    counted: int = 0  # figures that were held against the bound
    unmeasured: int = 0  # further figures that it names, and that this run lacks
    problems: list[str] = []  # those counted, if each figure is of one problem
    # Of a target on speed, so that a report can give the ratios on the other problems too.
    solver: str = ""
    peers: list[str] = []


class BenchChange(Record, frozen=True, kw_only=True):
    """One of our rows beside the same row of an earlier run."""

    suite: str
    problem: str
    solver: str
    growth: float  # of our time over that of the peers


class BenchRun(Record, frozen=True, kw_only=True):
    format: int = FORMAT
    rows: list[BenchRow]
    targets: list[BenchTarget] = []
    suites: dict[str, str] = {}  # name to a description of its problems and method
    profile: str = "full"
    threads: int = 1
    failures: list[str] = []  # a wrong answer of ours, a slowdown, an interrupt
    # The suite, problem and solver of each row that the full profile has and this run has not.
    left_out: list[tuple[str, str, str]] = []
    compared: list[BenchChange] = []
    started: str = ""
    seconds: float = 0.0
    environment: dict[str, str] = {}

    @property
    def passed(self) -> bool:
        return not self.failures


class ResultFileError(ValueError):
    """A file that this release cannot read as results."""


class _Header(msgspec.Struct):
    format: int
    rows: msgspec.Raw = msgspec.Raw()


def read_results(path: Path) -> VerifyRun | BenchRun:
    try:
        content = path.read_bytes()
        header = msgspec.json.decode(content, type=_Header)
        if header.format != FORMAT:
            raise ResultFileError(
                f"{path} has format {header.format}, and this release reads format {FORMAT}"
                + ("; upgrade lemma-harness" if header.format > FORMAT else "")
            )
        if header.rows:
            return msgspec.json.decode(content, type=BenchRun)
        run = msgspec.json.decode(content, type=VerifyRun)
        if depth(msgspec.to_builtins(run)) > MOST_LEVELS:  # or it could not be passed on
            raise RecursionError
        return run
    except OSError as error:
        raise ResultFileError(f"cannot read {path}: {error.strerror}") from error
    except RecursionError:
        raise ResultFileError(f"{path} is damaged: it is nested too deeply") from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise ResultFileError(f"{path} is damaged or is not a result file: {error}") from error


def depth(item: Any) -> int:
    inside = item.values() if isinstance(item, dict) else item
    return 1 + max(map(depth, inside), default=0) if isinstance(item, dict | list | tuple) else 0


def encode_results(run: VerifyRun | BenchRun) -> str:
    content = msgspec.json.encode(_encodable(msgspec.to_builtins(run)))
    return msgspec.json.format(content, indent=1).decode() + "\n"


def write_results(run: VerifyRun | BenchRun, path: Path) -> None:
    write_atomically(path, encode_results(run))


def _encodable(item: Any) -> Any:
    """A lone surrogate, as from a file name that is not UTF-8, has no form in strict JSON."""
    if isinstance(item, dict):
        return {_encodable(key): _encodable(value) for key, value in item.items()}
    if isinstance(item, list | tuple):
        return list(map(_encodable, item))
    return item.encode(errors="backslashreplace").decode() if isinstance(item, str) else item


def write_atomically(path: Path, text: str) -> None:
    """A reader sees the old file or the new one, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.write_text(text, encoding="utf-8", errors="backslashreplace")
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
