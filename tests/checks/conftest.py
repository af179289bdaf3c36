import pytest

from harness import Claim, verify


@pytest.fixture
def claim():
    return Claim("under-test", "A statement.")


@pytest.fixture
def run(claim):
    """The result of the claim's only check."""

    def run(seed=0, profile="full"):
        [check] = verify(claim, seed=seed, profile=profile, raises=False).checks
        return check

    return run
