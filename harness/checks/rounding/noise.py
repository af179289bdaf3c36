"""Estimates the rounding noise of a check that balls cannot follow, as into LAPACK.

The check is run again under the directed rounding modes, as Kahan proposed, with its inputs, its
constants and the answers of libraries moved by a few units in the last place.
"""

import ctypes
import platform
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
from flint import ctx

from harness.checks.check import Check
from harness.checks.evaluation import Attempt, Finding, judged_call
from harness.checks.judging import Judgement, Status
from harness.checks.judging.floats import TINY, TOO_CLOSE, judge_floats
from harness.checks.judging.judgement import gap_of
from harness.checks.relations import Relation
from harness.checks.rounding.copies import Arithmetic, is_short, unrounded
from harness.checks.rounding.functions import counterpart
from harness.formulas.balls import PRECISIONS
from harness.results import Evidence

SAFETY = 100  # a violation below this many times the largest change is rounding
FEWEST_RUNS, MOST_RUNS = 3, 6  # and one more for each digit of the number of elements
# A violation of this many times the change needs no further run, once each direction was tried.
_BEYOND_DOUBT = 1e7
_ULPS = 32 * 2.0**-52
_SNAP = 2.0**-43  # well above LAPACK's error, and below SAFETY times the shaking
# Downward, upward and towards zero, as x86 and Arm number them. Each refuses the other's.
MODES = ((0x400, 0x800000), (0x800, 0x400000), (0xC00, 0xC00000))
_OVERFLOW = 0x8 if platform.machine() == "x86_64" else 0x4
_NOISY_MODULES = ("scipy.", "numpy.linalg", "numpy.fft")
_DISTANCE_MODULES = ("scipy.spatial.distance", "scipy.sparse.csgraph")
_USERS_OF_LAPACK = ("scipy.", "networkx.")
_ON_A_STEP = (
    "a whole number here turns on the last digits of a float: "
    "round those digits away first, as in floor(round(x, 9))"
)
_LIBC = ctypes.CDLL(None)


def with_noise_allowed(check: Check, attempt: Attempt) -> Attempt:
    """The attempt, in which each violation in floats that noise explains now holds."""
    gaps = {
        position: _gaps(finding.relation, finding.judgement)
        for position, finding in enumerate(attempt.findings)
        if finding.judgement.status is Status.VIOLATED
        and finding.judgement.evidence is Evidence.NUMERIC
        and np.isfinite(finding.judgement.gap)
    }
    noise = {position: np.zeros_like(gap) for position, gap in gaps.items()}
    # A count moves by whole steps, and a hundred of those would explain anything.
    reach = {i: 1 if type(attempt.findings[i].judgement.left) is int else SAFETY for i in gaps}
    more = int(np.log10(max((gap.size for gap in gaps.values()), default=1)))
    for run in range(1, MOST_RUNS + more + 1 if gaps else 0):
        for position, finding in enumerate(_disturbed(check, attempt, run)):
            if position in gaps and finding.key == attempt.findings[position].key:
                moved = _gaps(finding.relation, finding.judgement)
                if moved.shape == gaps[position].shape:
                    change = np.nan_to_num(abs(moved - gaps[position]), nan=0, posinf=0)
                    noise[position] = np.maximum(noise[position], change)
        is_clear = (((-gaps[i] > _BEYOND_DOUBT * noise[i]) & (noise[i] > 0)).any() for i in gaps)
        explained = {i: (-gaps[i] <= reach[i] * noise[i]).all() for i in gaps}
        if all(explained.values()) or (run >= FEWEST_RUNS + more and any(is_clear)):
            break
    findings = list(attempt.findings)
    for position, gap in gaps.items():
        allowed = _allowing(findings[position], gap, SAFETY * noise[position])
        is_count = reach[position] < SAFETY
        is_open = is_count and allowed.judgement.status is Status.HOLDS and not explained[position]
        findings[position] = _on_a_step(allowed) if is_open else allowed
    return replace(attempt, findings=findings)


def with_steps_doubted(check: Check, attempt: Attempt, shakes: int = MOST_RUNS) -> Attempt:
    """A violation is undecided if LAPACK's last digits end it, as in ⌊1.999…⌋ or in λ == 0.

    The first run rounds those digits away, and the others shake them.
    """
    findings = list(attempt.findings)
    for run in range(-1, shakes):
        rng = np.random.default_rng([attempt.case.seed, abs(run) // 2])
        jitter = _Snapping(rng, 1) if run < 0 else _MatrixJitter(rng, (-1) ** run)
        try:
            function = jitter.translated(check.function)
            again = judged_call(check, attempt.case, function, check.arguments(attempt.case))
        except Exception:  # the second run never causes an error
            break
        if not jitter.has_shaken:
            break
        for position, (seen, moved) in enumerate(zip(findings, again.findings, strict=False)):
            change = seen.judgement.status, moved.judgement.status
            if seen.key == moved.key and change == (Status.VIOLATED, Status.HOLDS):
                findings[position] = _on_a_step(seen)
    return replace(attempt, findings=findings)


def _on_a_step(finding: Finding) -> Finding:
    doubt = replace(finding.judgement, status=Status.UNDECIDED, margin=None, slack=None)
    return replace(finding, judgement=replace(doubt, advice=_ON_A_STEP))


def _gaps(relation: Relation, judgement: Judgement) -> np.ndarray:
    """Of each element, tolerances included."""
    sides = relation.left, relation.right
    if not (
        judgement.index.startswith("[")
        and all(np.asarray(s).dtype.kind in "iufc" for s in _regular(sides))
    ):
        return np.array([judgement.gap])
    a, b = (np.asarray(side) * 1.0 for side in sides)
    allowed = float(relation.atol) + relation.rtol * np.maximum(abs(a), abs(b))
    return (gap_of(relation, a, b) + allowed).ravel()


def _regular(sides: tuple[Any, Any]) -> Iterator[Any]:
    for side in sides:
        try:
            yield np.asarray(side)
        except ValueError:  # ragged
            yield None


def _allowing(finding: Finding, gaps: np.ndarray, noise: np.ndarray) -> Finding:
    relation, judgement = finding.relation, finding.judgement
    # Other kinds of number, and whole ones, neither underflow nor need room for it.
    floor = TINY if isinstance(judgement.left, float | complex) else -np.inf
    excess = np.nan_to_num(-gaps - np.maximum(noise, floor), nan=-1)
    if not (excess > 0).any() and (noise.any() or floor > 0):
        status = Status.UNDECIDED if relation.symbol == "<" else Status.HOLDS
        cleared = replace(judgement, status=status, margin=None, slack=None, advice=TOO_CLOSE)
        return replace(finding, judgement=cleared)
    if gaps.size > 1:  # the largest violation may be noise beside a smaller, real one
        a, b = np.broadcast_arrays(relation.left, relation.right)
        worst = np.unravel_index(np.argmax(excess), a.shape)
        index = "".join(f"[{i}]" for i in worst)
        judgement = replace(judge_floats(relation, a[worst], b[worst]), index=index)
    confirmation = "far more than the estimated rounding noise"
    return replace(finding, judgement=replace(judgement, confirmation=confirmation))


def _disturbed(check: Check, attempt: Attempt, run: int) -> list[Finding]:
    # Two runs move each number opposite ways, since a clipped one responds to only one of them.
    case, (pair, is_second) = attempt.case, divmod(run - 1, 2)
    jitter = _Jitter(np.random.default_rng([case.seed, pair]), -1 if is_second else 1)
    try:
        arguments = check.arguments(case, case.witness if check.plan.ranges else None)
        function, arguments = jitter.translated((check.function, arguments))
        for name, domain in check.plan.domains_at(case.values).items():
            if run % 4 in (1, 2) and domain.steps and isinstance(arguments[name], np.ndarray):
                arguments[name] = jitter.outward(arguments[name])
        with rounding(MODES[run % len(MODES)]), ctx.workprec(PRECISIONS[0]):
            findings = judged_call(check, case, function, arguments).findings
            # Moved numbers may break a precondition, or a proxy a library.
            if len(findings) < len(attempt.findings):
                findings = check.plan.evaluate(check, case).findings
    except Exception:  # the second run never causes an error
        return []
    return findings


@contextmanager
def watching_for_overflow() -> Iterator[list[bool]]:
    """Reads the processor's flag after each call into C, as compiled code may overflow in silence."""
    raised: list[bool] = []

    def on_event(frame: Any, event: str, argument: Any) -> None:
        if _LIBC.fetestexcept(_OVERFLOW):
            raised[:] = [True]

    usual = sys.getprofile()
    _LIBC.feclearexcept(_OVERFLOW)
    sys.setprofile(on_event)
    try:
        yield raised
    finally:
        sys.setprofile(usual)


@contextmanager
def rounding(modes: tuple[int, int]) -> Iterator[None]:
    usual = _LIBC.fegetround()
    any(_LIBC.fesetround(mode) == 0 for mode in modes)
    try:
        yield
    finally:
        _LIBC.fesetround(usual)


class _Jitter(Arithmetic):
    def __init__(self, rng: np.random.Generator, sign: int) -> None:
        super().__init__()
        self.rng, self.sign, self.builtins = rng, sign, {}
        self.moved: dict[float, float] = {}  # equal numbers stay equal

    def number(self, x: Any) -> Any:
        if isinstance(x, np.ndarray):
            if x.dtype.kind != "f" or not x.size:
                return x
            values, places = np.unique(x, return_inverse=True)
            return np.where(is_short(values), values, self._shaken(values))[places].reshape(x.shape)
        if not isinstance(x, float) or is_short(x):
            return x
        return self.moved.setdefault(x, self._shaken(x))

    def call(self, function: Any, args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        result, found = function(*args, **keywords), counterpart(function)
        home = getattr(function, "__module__", None) or ""
        is_noisy = found[1] if found else home.startswith(_NOISY_MODULES)
        if home.startswith(_DISTANCE_MODULES) and isinstance(result, np.ndarray):
            return self.number(result)  # a whole distance is exact, and may be compared as such
        return self._shaken(result, normwise="linalg" in home) if is_noisy else result

    def outward(self, x: np.ndarray) -> np.ndarray:
        """What `map` made is rounded beside its largest element. Signs and zeros are kept."""
        if x.dtype.kind != "f":
            return x
        moved = x + np.sign(x) * abs(self._shaken(x, normwise=True) - x)
        return np.where(unrounded(x), x, moved)

    def _shaken(self, x: Any, *, normwise: bool = False) -> Any:
        """LAPACK's errors are small beside the largest element, not beside each."""
        if isinstance(x, tuple):
            items = [self._shaken(item, normwise=normwise) for item in x]
            return (
                x._make(items) if hasattr(x, "_make") else tuple(items) if type(x) is tuple else x
            )
        if not isinstance(x, float | np.ndarray) or np.asarray(x).dtype.kind not in "fc":
            return x
        scale = np.abs(x).max(initial=0) if normwise else np.abs(x)
        moved = self._moved(x, np.nan_to_num(scale, posinf=0))
        return moved.astype(x.dtype) if isinstance(x, np.ndarray) else type(x)(moved)

    def _moved(self, x: Any, scale: Any) -> Any:
        share = self.sign * self.rng.uniform(-1, 1, np.shape(x))  # and kept away from 0
        return x + scale * _ULPS * (share + np.sign(share) / 4)


class _MatrixJitter(_Jitter):
    """Moves only what linear algebra returns, itself or through a library."""

    has_shaken = False

    def number(self, x: Any) -> Any:
        return x

    def call(self, function: Any, args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        result = function(*args, **keywords)
        home = getattr(function, "__module__", None) or ""
        is_derived = home.startswith(_USERS_OF_LAPACK) and isinstance(result, float)
        if "linalg" not in home and not (is_derived and not is_short(result)):
            return result
        self.has_shaken = True
        if getattr(function, "__name__", "") == "det" and args and isinstance(result, float):
            # Its error is small beside Hadamard's bound, and not beside a determinant near 0.
            return self._moved(result, np.linalg.norm(args[0], axis=0).prod())
        return self._shaken(result, normwise=True)


class _Snapping(_MatrixJitter):
    """Makes a noisy zero or whole number exact, and the copies of a multiple eigenvalue equal."""

    def _moved(self, x: Any, scale: Any) -> Any:
        grid = np.ldexp(_SNAP, np.frexp(scale)[1])
        return np.round(x / grid) * grid if TINY < scale < np.inf else x
