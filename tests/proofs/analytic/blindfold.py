"""The search drops goals that samples refute. Without that, only the rules stand in its way."""

from harness.proofs.provers.analytic import bisection, chains, preparation, samples, search


def blindfold(patch):
    for module in (search, chains, samples):
        patch(module, "is_plausible", lambda goal: True)
    for module in (bisection, preparation):
        patch(module, "look_for_witness", lambda *arguments: None)
    patch(samples, "seems_zero", lambda goal, f: True)
    for module in (samples, chains):
        patch(module, "steady_sign", lambda goal, f, real=samples.steady_sign: real(goal, f) or 1)
