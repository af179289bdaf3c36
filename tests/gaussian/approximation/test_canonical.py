import numpy as np
import pytest
from flint import arb, ctx
from scipy.special import eval_hermite

from harness.gaussian import canonical_nodes, canonical_witness
from harness.gaussian.approximation import canonical
from harness.gaussian.approximation.solver.basis import basis_values


def test_closed_forms():
    assert canonical_nodes(1) == [0]
    with ctx.workprec(400):
        assert canonical_nodes(2)[1].contains(arb(2).sqrt() * arb(0.5).erfinv())
        node = canonical_nodes(3, digits=50)[2]
        assert node.contains((2 * arb(2).log()).sqrt()) and node.rad() < 1e-50


@pytest.mark.parametrize("order", [1, 4, 7, 41])
def test_the_witness_has_exactly_its_order(order):
    witness = canonical_witness(order, digits=30)
    with ctx.workprec(400):
        *low, first = witness.ball_hermite_coefficients(order)
    assert all(abs(c) < 1e-30 for c in low) and first > 1e-9 and witness.values[-1] == 1
    assert witness.edges == pytest.approx([float(x) for x in canonical_nodes(order)])


def test_wrong_nodes_are_not_certified(monkeypatch):
    monkeypatch.setattr(canonical, "_approximate_nodes", lambda *_: [arb(-0.6745), arb(0.6745)])
    with pytest.raises(ArithmeticError):
        canonical_nodes(2)


def test_the_basis_past_the_underflow_of_the_density():
    assert basis_values(np.array([1.5]), 3)[3] == pytest.approx(
        eval_hermite(3, 1.5) / 48**0.5 * np.exp(-1.125) / np.sqrt(2 * np.pi)
    )
    with ctx.workprec(8000):
        x = arb(60)
        norm = (2**2000 * arb.fac_ui(2000) * 2 * arb.pi()).sqrt()
        expected = float(x.hermite_h(2000) * (-x * x / 2).exp() / norm)
    assert basis_values(np.array([60.0]), 2000)[-1] == pytest.approx(expected, 1e-10)
