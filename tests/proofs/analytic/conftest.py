import pytest

from tests.proofs.analytic.blindfold import blindfold


@pytest.fixture
def blind(monkeypatch):
    blindfold(monkeypatch.setattr)
