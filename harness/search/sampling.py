"""Seeded random draws from hypothesis, steered towards small slack."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TypeVar

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity
from hypothesis import strategies as st
from hypothesis.control import current_build_context
from hypothesis.errors import Flaky, Unsatisfiable
from hypothesis.internal.conjecture import providers

ATTEMPTS_PER_CASE = 5
MOST_TARGETS = 4

# No deadline: a first import is slow. No derandomizing: CI would ignore the seed.
_SETTINGS = hypothesis.settings(
    hypothesis.settings.get_profile("default"),
    deadline=None,
    database=None,
    derandomize=False,
    phases=[Phase.generate, Phase.target, Phase.shrink],
    report_multiple_bugs=False,
    suppress_health_check=list(HealthCheck),
    verbosity=Verbosity.quiet,
)

_PRIVATE_NAMES = "_get_local_constants", "Constants", "CONSTANTS_CACHE"

T = TypeVar("T")


class _Enough(BaseException):
    pass


class Found(Exception):
    """Raised by a visitor, so that hypothesis shrinks what was drawn."""


def walk(
    visit: Callable[[st.DataObject], Sequence[float] | None], seed: int, cases: int, attempts: int
) -> int:
    """Lets `visit` draw until it has accepted enough cases, and gives the number of attempts.

    It answers with the slacks that should be made small, or None to reject what it drew. One seed
    and the same answers give the same walk.
    """
    made = 0

    @hypothesis.seed(seed)
    @hypothesis.settings(_SETTINGS, max_examples=cases)
    @hypothesis.given(st.data())
    def test(data: st.DataObject) -> None:
        nonlocal made
        if made >= attempts:
            raise _Enough
        made += 1  # before drawing, which a filter can abandon
        slacks = visit(data)
        hypothesis.assume(slacks is not None)
        for position, slack in enumerate((slacks or [])[:MOST_TARGETS]):
            hypothesis.target(-slack, label=f"slack {position}")

    with _without_local_constants(), suppress(_Enough, Unsatisfiable, Found, Flaky):
        test()
    return made


def forget_targets() -> None:
    """Hypothesis takes one `target` for each test, and one test may call a check many times."""
    if hypothesis.currently_in_test_context():
        getattr(current_build_context().data, "target_observations", {}).clear()


def inside_a_test(work: Callable[[], T]) -> T:
    """Call `work` once, where hypothesis allows `note` and `event` in the optimizer's cases too."""
    results = []

    @hypothesis.settings(_SETTINGS, max_examples=1, phases=[Phase.generate])
    @hypothesis.given(st.none())
    def once(_: None) -> None:
        results.append(work())

    once()
    return results[0]


@contextmanager
def _without_local_constants() -> Iterator[None]:
    """Hypothesis mixes in constants from whichever modules happen to be imported.

    One seed would then give other cases in another shard. It has no setting to turn that off.
    """
    if not all(hasattr(providers, name) for name in _PRIVATE_NAMES):
        yield  # the verdicts stay right, but may then differ between shards
        return
    collect, none = providers._get_local_constants, providers.Constants()
    providers._get_local_constants = lambda: none
    providers.CONSTANTS_CACHE.cache.clear()
    try:
        yield
    finally:
        providers._get_local_constants = collect
        providers.CONSTANTS_CACHE.cache.clear()
