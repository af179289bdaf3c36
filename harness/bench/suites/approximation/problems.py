"""The functions to approximate, each as text for our solver and in numpy for the peers."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from harness.bench import Problem
from harness.bench.suites.approximation.reference import REFERENCES, Reference
from harness.gaussian import StepFunction, best_approximation

FULL = ("full",)
# Too slow to prove on every run: `harness approx "sign(x - 0.7)" --degree 4000` gives it.
DEGREE_4000 = Reference("sign(x - 0.7)", 4000, "0.01096555291842682", 15)


@dataclass(frozen=True)
class Shape:
    text: str
    values: Callable[[np.ndarray], np.ndarray]
    breaks: tuple[float, ...] = ()


@dataclass(frozen=True)
class Task:
    shape: Shape
    degree: int
    optimum: float


SHAPES = {
    "threshold": Shape("sign(x - 0.7)", lambda x: np.sign(x - 0.7), (0.7,)),
    "ReLU": Shape("relu", lambda x: np.maximum(x, 0), (0,)),
    "interval": Shape("-0.5 <= x <= 1.2", lambda x: 1.0 * (abs(x - 0.35) <= 0.85), (-0.5, 1.2)),
    "hard tanh": Shape("clip(x, -1, 1)", lambda x: np.clip(x, -1, 1), (-1, 1)),
    "five pieces": Shape(
        "|x + 1.3| - 2 relu(x + 0.2) + (x > 0.6) + 3 relu(x - 1.7)",
        lambda x: (
            abs(x + 1.3) - 2 * np.maximum(x + 0.2, 0) + (x > 0.6) + 3 * np.maximum(x - 1.7, 0)
        ),
        (-1.3, -0.2, 0.6, 1.7),
    ),
    "sigmoid": Shape("sigmoid", expit),
}
PIECEWISE_LINEAR = ("ReLU", "interval", "hard tanh", "five pieces")
_DEGREES = {
    "threshold": (5, 20, 100, 200, 1000, 4000),
    "ReLU": (20, 100, 200),
    "interval": (200,),
    "hard tanh": (200,),
    "five pieces": (200,),
    "sigmoid": (5, 11, 21),
}
_QUICK = {("threshold", 20), ("threshold", 200), ("ReLU", 200), ("sigmoid", 11)}


def task(shape: Shape, degree: int) -> Task:
    """The optimum is a reference value where there is one, or else a proved lower bound."""
    for reference in (*REFERENCES, DEGREE_4000):
        if (reference.f, reference.degree) == (shape.text, degree):
            return Task(shape, degree, float(reference.value))
    return Task(shape, degree, best_approximation(shape.text, degree).lower)


def reference_cases(top_degree: int) -> list[tuple[str, int]]:
    return [(case.f, case.degree) for case in REFERENCES if case.degree <= top_degree]


def random_step_cases(count: int) -> list[tuple[StepFunction, int]]:
    """Two to ten pieces, with values that alternate between ±1 or are uniform; degrees 2 to 100."""
    rng, cases = np.random.default_rng(0), []
    for index in range(count):
        edges = np.sort(rng.standard_normal(rng.integers(1, 10)) * rng.choice([0.3, 1, 2]))
        uniform = StepFunction(edges, rng.uniform(-1, 1, len(edges) + 1))
        f = uniform if index % 2 else StepFunction.alternating(edges)
        cases.append((f, int(rng.integers(2, 101))))
    return cases


def problems() -> Iterator[Problem]:
    for family, degrees in _DEGREES.items():
        for degree in degrees:
            yield Problem(
                f"{family}, degree {degree}",
                task,
                {"shape": SHAPES[family], "degree": degree},
                family=family,
                size=degree,
                size_name="degree",
                profiles=("quick", "full") if (family, degree) in _QUICK else FULL,
            )
    for profile, top_degree, count in ("quick", 100, 50), ("full", 1000, 500):
        for name, build, parameters in (
            (
                f"reference values to degree {top_degree}",
                reference_cases,
                {"top_degree": top_degree},
            ),
            (f"random step functions: {count}", random_step_cases, {"count": count}),
        ):
            yield Problem(name, build, parameters, profiles=[profile], raced=False, timeout=300)
