"""A picture of one best approximation: f and p, the residual, and the witness."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from harness.figures import BLUE, GREEN, INK, ORANGE
from harness.gaussian.approximation.polynomial import Polynomial
from harness.gaussian.approximation.result import BestApproximation, Residual

_POINTS = 1500


def plot_approximation(best: BestApproximation[Any], name: str = "f") -> Figure:
    """Three panels over the part of the line that carries the error."""
    coarse = np.linspace(-12, 12, 240)
    peak = coarse[np.nanargmax(np.abs(best.residual(coarse)) * _density(coarse))]
    reach = max(4, abs(peak) + 1.5 if best.error else 0)
    x = np.linspace(-reach, reach, _POINTS)
    f, residual = Residual(best.residual.f, Polynomial())(x), best.residual(x)

    figure = Figure(figsize=(8, 7.5), layout="constrained")
    top, middle, bottom = figure.subplots(3, sharex=True, height_ratios=[2, 1.3, 1])
    status = "certified" if best.certified else "not certified"
    figure.suptitle(
        f"{name[:80]}\ndegree {best.degree}: best L{best.norm} error {best.error:.10g} ({status})",
        parse_math=False,
    )
    top.plot(x, f, color=INK, linewidth=2, label="f")
    low, high = top.get_ylim()  # p may leave the picture where the Gaussian has no weight
    top.plot(x, f - residual, color=BLUE, linewidth=1.3, label="best polynomial p")
    top.set_ylim(low - (high - low) / 3, high + (high - low) / 3)
    top.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False)
    weighted = residual * _density(x) ** (1 / best.norm)
    middle.plot(x, weighted, color=ORANGE, linewidth=1.2)
    middle.fill_between(x, weighted, color=ORANGE, alpha=0.2, linewidth=0)
    middle.set_ylabel("residual (f − p)·" + ("φ" if best.norm == 1 else "√φ"))
    bottom.plot(x, best.witness(x), color=GREEN, linewidth=1.2)
    bottom.set(xlabel="x", ylabel="witness g", xlim=(-reach, reach))
    for axes in figure.axes:
        axes.grid(alpha=0.25)
        axes.spines[["top", "right"]].set_visible(False)
    return figure


def _density(x: np.ndarray) -> np.ndarray:
    return np.exp(-x * x / 2) / np.sqrt(2 * np.pi)
