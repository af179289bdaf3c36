"""The report on how the certified error falls with the degree, for the common activations.

Run `python tools/degree_survey.py FOLDER` to write it.
"""

import math
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from harness.figures import BLUE, GREEN, INK, ORANGE, save
from harness.gaussian.approximation.best import best_approximation
from harness.gaussian.approximation.degree import approximate_degree

DEGREES = (1, 2, 3, 5, 10, 20, 30, 50, 75, 100, 150, 200)
TARGETS = (1e-1, 1e-2, 1e-3, 1e-6, 1e-9)
ROUGH = ("sign", "ReLU", "ELU")
SMOOTH = ("sigmoid", "tanh", "SiLU", "softplus", "GELU")
COLOURS = (BLUE, ORANGE, GREEN, "#cc79a7", INK)

# The error is asymptotic to constant·degree^-exponent.
POWER_LAWS = {
    ("sign", 1): (math.sqrt(math.pi) / 2, 1 / 2),
    ("ReLU", 1): (math.pi**1.5 / (16 * math.sqrt(2)), 1),
    ("ELU", 1): (math.pi**2.5 / 96, 3 / 2),
    ("sign", 2): ((2 / math.pi) ** 0.75, 1 / 4),
    ("ReLU", 2): ((3 * math.pi * math.sqrt(2 * math.pi)) ** -0.5, 3 / 4),
    ("ELU", 2): ((5 * math.pi * math.sqrt(2 * math.pi)) ** -0.5, 5 / 4),
}
# The sigmoid's error is asymptotic to constant·exp(−π√(2d/norm)).
SIGMOID_CONSTANTS = {
    1: 4 * math.sqrt(2 / math.pi) * math.exp(math.pi**2 / 2),
    2: (2 / math.pi) ** 0.25 * math.exp(math.pi**2 / 4),
}

Errors = dict[tuple[str, int], list[float]]  # by function and norm, one for each degree

_TEXT = """\
# Error against degree

The least error of a polynomial of degree at most d, for x ~ N(0, 1). Every error below was enclosed
in ball arithmetic to at least 12 digits. The limit laws are not proved here: they are set beside
the certified values as evidence. See [the manual](../docs/approximation.md) for the method.

Regenerate this page with `python tools/degree_survey.py reports`.

![Certified error against degree in L1 and L2](degrees.svg)

## L1 error

{l1}

## L2 error

{l2}

## Beside the limit laws

A jump in the k-th derivative gives a power law. Its constant comes from approximation by entire
functions of type √(2d) in L1 (Favard's constants) and √d in L2. ELU has a jump in its second
derivative. The sigmoid's poles at ±πi give e^(−π√d) in L2 and e^(−π√(2d)) in L1. Its constants,
4√(2/π)·e^(π²/2) in L1 and (2/π)^(1/4)·e^(π²/4) in L2, are approached slowly: the logarithm of the
shortfall goes as 1/√d. All the constants are our own heuristic derivations.

{laws}

## Least degree for an L1 error

Each degree is proved to reach the error, and the one below it not to. A dash means above {top}.

{least}

## The activations that the paper leaves open

The rate is the slope of −ln(L1 error) between degrees {previous} and {top}, against the given scale.
It is measured on this range only.

{rates}
"""
_RATES = (
    ("sigmoid", "√(2d)", "π, from poles at ±πi", "log²(1/ε)"),
    ("tanh", "√(2d)", "π/2, from poles at ±πi/2", "log²(1/ε)"),
    ("SiLU", "√(2d)", "π, from poles at ±πi", "log²(1/ε)"),
    ("softplus", "√(2d)", "π, from branch points at ±πi", "log²(1/ε)"),
    ("GELU", "d", "ln(3)/2, as it is entire of order 2", "log(1/ε)"),
    ("ELU", "ln d", "3/2, from the jump in f″", "ε^(−2/3)"),
)
_SCALES = {"√(2d)": lambda d: math.sqrt(2 * d), "d": lambda d: d, "ln d": math.log}


def write_survey(folder: Path, degrees: Sequence[int] = DEGREES) -> None:
    """Write degrees.md and degrees.svg."""
    errors = {
        (name, norm): [_certified_error(name, degree, norm) for degree in degrees]
        for name in ROUGH + SMOOTH
        for norm in (1, 2)
    }
    text = _TEXT.format(
        l1=_error_table(errors, degrees, 1),
        l2=_error_table(errors, degrees, 2),
        laws=_law_table(errors, degrees),
        least=_degree_table(errors),
        rates=_rate_table(errors, degrees),
        previous=degrees[-3],
        top=degrees[-1],
    )
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "degrees.md").write_text(text, encoding="utf-8")
    save(_figure(errors, degrees), folder / "degrees.svg")


def _certified_error(name: str, degree: int, norm: int) -> float:
    best = best_approximation(name, degree, norm)
    if not best.upper - best.lower <= 1e-12 * best.lower:
        raise ArithmeticError(f"{name} at degree {degree} in L{norm} was not certified")
    return best.error


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def _error_table(errors: Errors, degrees: Sequence[int], norm: int) -> str:
    names = ROUGH + SMOOTH
    rows = (
        [d, *(f"{errors[name, norm][i]:#.6g}" for name in names)] for i, d in enumerate(degrees)
    )
    return _table(["d", *names], rows)


def _law_table(errors: Errors, degrees: Sequence[int]) -> str:
    d = np.array(degrees)
    laws = [
        (name, norm, f"d^{exponent:g}", d**exponent, f"{constant:.4f}")
        for (name, norm), (constant, exponent) in POWER_LAWS.items()
    ]
    for norm, label in (1, "e^(π√(2d))"), (2, "e^(π√d)"):
        factor = np.exp(np.pi * np.sqrt(2 * d / norm))
        laws.append(("sigmoid", norm, label, factor, f"{SIGMOID_CONSTANTS[norm]:.4f}"))
    shown = slice((len(degrees) - 1) % 2, None, 2)
    rows = (
        [
            name,
            f"L{norm}",
            label,
            *(f"{v:.4f}" for v in (factor * errors[name, norm])[shown]),
            limit,
        ]
        for name, norm, label, factor, limit in laws
    )
    return _table(["f", "Norm", "Error times", *(f"d = {k}" for k in d[shown]), "Limit"], rows)


def _degree_table(errors: Errors) -> str:
    def least(name: str, target: float) -> object:
        return approximate_degree(name, target) if errors[name, 1][-1] <= target else "–"

    names = ROUGH + SMOOTH
    return _table(["ε", *names], ([f"{e:g}", *(least(name, e) for name in names)] for e in TARGETS))


def _rate_table(errors: Errors, degrees: Sequence[int]) -> str:
    def rate(name: str, scale: str) -> str:
        fall = math.log(errors[name, 1][-3] / errors[name, 1][-1])
        return f"{fall / (_SCALES[scale](degrees[-1]) - _SCALES[scale](degrees[-3])):.3f}"

    rows = ([name, scale, rate(name, scale), *rest] for name, scale, *rest in _RATES)
    return _table(["f", "Scale", "Measured rate", "Expected limit", "Suggested degree"], rows)


def _figure(errors: Errors, degrees: Sequence[int]) -> Figure:
    figure = Figure(figsize=(10, 8), layout="constrained")
    d = np.linspace(degrees[0], degrees[-1], 200)
    for norm, (rough, smooth) in enumerate(figure.subplots(2, 2), start=1):
        _draw(rough, ROUGH, errors, degrees, norm)
        for name, colour in zip(ROUGH, COLOURS, strict=False):
            constant, exponent = POWER_LAWS[name, norm]
            rough.plot(d, constant * d**-exponent, "--", color=colour, linewidth=1)
        rough.plot([], "--", color=INK, linewidth=1, label="limit laws")
        rough.set(xscale="log", title=f"L{norm}: a jump or a kink")
        _draw(smooth, SMOOTH, errors, degrees, norm)
        law = SIGMOID_CONSTANTS[norm] * np.exp(-np.pi * np.sqrt(2 * d / norm))
        smooth.plot(d, law, "--", color=BLUE, linewidth=1, label="sigmoid's limit law")
        smooth.set_xscale("function", functions=(lambda x: np.sqrt(np.abs(x)), np.square))
        smooth.set(title=f"L{norm}: smooth", xlabel="degree, on a square-root scale")
        smooth.set(
            xlim=(0.5, 1.05 * d[-1]), ylim=(1e-4 * law[-1], 1), xticks=[*degrees[::2], degrees[-1]]
        )
    for axes in figure.axes:
        axes.legend(frameon=False, loc="lower left")
    return figure


def _draw(
    axes: Axes, names: Sequence[str], errors: Errors, degrees: Sequence[int], norm: int
) -> None:
    for name, colour, marker in zip(names, COLOURS, "os^Dv", strict=False):
        axes.plot(
            degrees,
            errors[name, norm],
            color=colour,
            marker=marker,
            markersize=4,
            linewidth=1,
            label=name,
        )
    axes.set(yscale="log", xlabel="degree", ylabel="certified error")
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)


if __name__ == "__main__":
    write_survey(Path(sys.argv[1] if len(sys.argv) > 1 else "reports"))
