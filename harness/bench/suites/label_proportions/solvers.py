"""Our solvers and their peers, and the tasks that each is given."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

from harness.bench import Problem, Solver, Unavailable
from harness.bench.suites.label_proportions import convex_peers, learning_peers
from harness.bench.suites.label_proportions.problems import HELD_OUT, Splits, Task, task
from harness.llp import (
    Bags,
    Halfspace,
    LabelProportionClassifier,
    UnidentifiedSignWarning,
    solve_sdp,
)

OURS = "lemma-harness"
MAXIMIZING = "lemma-harness, maximize_count=True"
LOW_RANK = "lemma-harness, SDP step"
DLLP = "DLLP"
EASY_LLP = "EasyLLP"
MEAN_MAP = "mean-map"
MAJORITY = "majority rule"
SVM = "alternating SVM"
STEPS: tuple[Task, ...] = ("fit", "SDP")
CLARABEL_DIMENSIONS = 10  # at d = 40 it takes several times as long as SCS


def classifier(bags: Bags, **parameters: Any) -> Halfspace:
    """The whole public `fit`, from rows and bag ids."""
    model = LabelProportionClassifier(random_state=0, **parameters)
    with warnings.catch_warnings(action="ignore", category=UnidentifiedSignWarning):
        model.fit(bags.points, bags.proportions[bags.owner], bags=bags.owner)
    return Halfspace(model.coef_[0], model.intercept_[0])


def learner(
    name: str, fit: Callable[[Bags], Halfspace], *tasks: Task, ours: bool = False
) -> Solver:
    def solve(data: Bags | Splits) -> Halfspace | list[Halfspace]:
        return [fit(bags) for bags in data.training] if isinstance(data, Splits) else fit(data)

    def applies(problem: Problem) -> bool:
        # The SVM takes seconds for one split of the larger tables.
        return task(problem) in tasks and not (name == SVM and problem in HELD_OUT)

    return Solver(name, solve, ours=ours, applies=applies, prepare=available)


def available(data: Bags | Splits | Unavailable) -> Bags | Splits:
    if isinstance(data, Unavailable):
        raise data
    return data


def in_cvxpy(name: str, sdp: Callable[..., Any], engine: str, step: Task) -> Solver:
    def applies(problem: Problem) -> bool:
        return task(problem) == step and (
            engine == "SCS" or problem.parameters.get("d", 0) <= CLARABEL_DIMENSIONS
        )

    solve = partial(sdp, solver=engine)
    if step == "fit":
        whole = partial(convex_peers.paper_algorithm, sdp=solve)
        return Solver(f"{name} ({engine}) with LP", whole, applies=applies)
    return Solver(f"{name} ({engine})", solve, applies=applies)


PLAIN, GENERATED = (
    [in_cvxpy(name, sdp, engine, step) for step in STEPS for engine in ("SCS", "CLARABEL")]
    for name, sdp in (
        ("cvxpy", convex_peers.plain_sdp),
        ("cvxpy, constraint generation", convex_peers.generated_sdp),
    )
)
SOLVERS = [
    learner(OURS, classifier, "fit", "scale", "count", "held out", ours=True),
    learner(MAXIMIZING, partial(classifier, maximize_count=True), "count", ours=True),
    Solver(LOW_RANK, solve_sdp, ours=True, applies=lambda problem: task(problem) == "SDP"),
    *PLAIN,
    *GENERATED,
    learner(DLLP, learning_peers.dllp, "held out"),
    learner(EASY_LLP, learning_peers.easy_llp, "held out"),
    learner(MEAN_MAP, learning_peers.mean_map, "held out"),
    learner(MAJORITY, learning_peers.majority_rule, "held out"),
    learner("DLLP, no ridge, best count", learning_peers.dllp_by_count, "count"),
    learner("best of 100 random halfspaces", convex_peers.without_sdp, "count"),
    learner(SVM, learning_peers.alternating_svm, "count", "held out"),
]
