"""Planted and real bags. A problem's name says what is asked of a solver."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn import datasets

from harness.bench import Problem
from harness.llp import Bags, planted_bags

FULL = ("full",)
BOTH = ("quick", "full")
SPLIT_SEEDS = range(10)  # all tuning, ours and the peers', used seeds from 100 up
TRAINING_SHARE = 0.7


@dataclass(frozen=True)
class Splits:
    """For each split the training bags, and the held-out points with their labels."""

    training: list[Bags]
    held_out: list[tuple[np.ndarray, np.ndarray]]


def planted(m: int, d: int, **options: Any) -> Bags:
    return planted_bags(m, d, np.random.default_rng(0), **options)[0]


def real_data(name: str) -> tuple[np.ndarray, np.ndarray]:
    """Odd against even digits, the second wine against the others, benign against malignant."""
    points, classes = getattr(datasets, f"load_{name.replace(' ', '_')}")(return_X_y=True)
    return points, classes % 2


def random_bags(points: np.ndarray, labels: np.ndarray, rows: np.ndarray, size: int) -> Bags:
    m = len(rows) // size
    return Bags.labelled(points[rows[: m * size]], labels[rows[: m * size]], np.full(m, size))


def real_pairs(name: str) -> Bags:
    points, labels = real_data(name)
    return random_bags(points, labels, np.random.default_rng(0).permutation(len(labels)), 2)


def splits(name: str, size: int) -> Splits:
    points, labels = real_data(name)
    orders = [np.random.default_rng(seed).permutation(len(labels)) for seed in SPLIT_SEEDS]
    cut = int(TRAINING_SHARE * len(labels))
    return Splits(
        [random_bags(points, labels, order[:cut], size) for order in orders],
        [(points[order[cut:]], labels[order[cut:]]) for order in orders],
    )


def task(problem: Problem) -> str:
    """The word before the colon in the problem's name. A user's own problem is a "fit"."""
    prefix = problem.name.partition(":")[0]
    return prefix if prefix in ("SDP", "scale", "count", "held out") else "fit"


def gaussian(task: str, d: int, m: int, profiles: tuple[str, ...]) -> Problem:
    family = f"{task}: d = {d}"
    return Problem(
        f"{family}, m = {m:,}",
        planted,
        {"m": m, "d": d},
        family=family,
        size=m,
        size_name="bags",
        profiles=profiles,
    )


RACES = [
    gaussian(task, d, m, BOTH if m == 1000 and d <= 40 else FULL)
    for task, sizes in (
        ("fit", [(10, 1000), (10, 3000), (10, 10_000), (40, 1000), (40, 2000), (40, 4000)]),
        ("fit", [(60, 1000), (100, 1000)]),
        ("SDP", [(10, 1000), (40, 1000), (40, 2000), (100, 1000)]),
    )
    for d, m in sizes
]
SCALE = [gaussian("scale", 100, m, FULL) for m in (10_000, 30_000, 100_000)]

PLANTED: dict[str, dict[str, Any]] = {
    "Gaussian": {"d": 40},
    "all split": {"d": 40, "n_split": 1000},
    "monotone OR": {"d": 40, "family": "monotone-or"},
    "heavy-tailed": {"d": 40, "family": "heavy-tailed"},
    "badly scaled": {"d": 40, "family": "badly-scaled"},
    "margin 1e-4": {"d": 10, "margin": 1e-4},
    "margin 1e-6": {"d": 10, "margin": 1e-6},
    "margin 1e-6, all split": {"d": 10, "margin": 1e-6, "n_split": 1000},
}
DIGITS = Problem("count: digits in pairs", real_pairs, {"name": "digits"}, raced=False)
COUNTS = [
    Problem(
        f"count: {name}",
        planted,
        {"m": 1000, **options},
        raced=False,
        profiles=BOTH if name == "margin 1e-6, all split" else FULL,
    )
    for name, options in PLANTED.items()
]

HELD_OUT = [
    Problem(
        f"held out: {name}, bags of {size}",
        splits,
        {"name": name, "size": size},
        raced=False,
        profiles=BOTH if name == "breast cancer" and size < 32 else FULL,
    )
    for name in ("digits", "wine", "breast cancer")
    for size in (2, 8, 32)
]
