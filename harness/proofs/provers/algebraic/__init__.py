"""Proves goals made of polynomials, fractions, radicals, absolute values and cases.

`search` orders the work. `equations` and `coordinates` reduce a system; `sampling`, `tangents`
and `squares` refute it. `witnesses` turns a solution into a counterexample.
"""

from harness.proofs.provers.algebraic.outlines import outline
from harness.proofs.provers.algebraic.prover import prove

__all__ = ["outline", "prove"]
