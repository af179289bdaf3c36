"""Our solver, its peers at their best settings, and the yardstick."""

import warnings
from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.linalg import blas
from scipy.optimize import linprog
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import QuantileRegressor

from harness.bench import Answer, Problem, Solver
from harness.bench.suites.l1_regression import quantreg
from harness.bench.suites.l1_regression.problems import Regression, gaussian, public
from harness.lad import least_absolute_deviations
from harness.lad.reference import solve_with_cvxpy

TOLERANCE = 1e-7
OURS, YARDSTICK = "lemma-harness", "one dsyrk"
QUANTREG = {f"quantreg {method}": method for method in ("br", "fn", "pfn", "sfn")}

_SMALL, _MEDIUM = 8_000, 600_000  # entries of the matrix
_SPARSE_FROM, _SPARSE_ONLY = 20, 100  # columns, most of them dummies
_GENERAL_TIMEOUT, _QUANTREG_TIMEOUT = 6, 60


def ours(data: Regression) -> Answer:
    fit = least_absolute_deviations(data.A, data.y, quantile=data.quantile)
    return Answer(fit.coef, claimed_optimal=True, measures={"iterations": fit.iterations})


def dsyrk(A: np.ndarray) -> np.ndarray:
    return blas.dsyrk(1.0, A, trans=True)


def with_cvxpy(data: Regression, solver: str, **options: float) -> Answer:
    coef, status = solve_with_cvxpy(data.A, data.y, 1.0, solver, quantile=data.quantile, **options)
    return Answer(coef, claimed_optimal=status == "optimal")


def with_linprog(data: Regression) -> Answer:
    """The dual program, which has a constraint for each column and is much the faster form."""
    zeros, bounds = np.zeros(data.A.shape[1]), (2 * data.quantile - 2, 2 * data.quantile)
    result = linprog(-data.y, A_eq=data.A.T, b_eq=zeros, bounds=bounds, options={"presolve": False})
    if result.eqlin.marginals is None:
        raise RuntimeError(result.message)
    return Answer(-result.eqlin.marginals, claimed_optimal=bool(result.success))


def with_scikit_learn(data: Regression) -> Answer:
    """Without alpha=0 it would solve a penalised problem."""
    model = QuantileRegressor(
        quantile=data.quantile, alpha=0, fit_intercept=False, solver="highs-ipm"
    )
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", ConvergenceWarning)
        model.fit(data.A, data.y)
    failed = any(issubclass(warning.category, ConvergenceWarning) for warning in caught)
    return Answer(model.coef_, claimed_optimal=not failed)


def with_statsmodels(data: Regression) -> Answer:
    from statsmodels.regression.quantile_regression import QuantReg

    steps = 5000
    result = QuantReg(data.y, data.A).fit(data.quantile, max_iter=steps)
    return Answer(result.params, claimed_optimal=bool(result.iterations < steps))


def _can_be_fastest(method: str, problem: Problem) -> bool:
    """Each method of quantreg is left out where another is well ahead. A user's problem gets all."""
    if not {"rows", "features"} <= problem.parameters.keys():
        return True
    rows, features = problem.parameters["rows"], problem.parameters["features"]
    design = problem.parameters["design"] if problem.build is public else None
    has_dummies = design is not None and "|" in design.formula
    is_polynomial = design is not None and design.degree > 1
    is_sparse = has_dummies and features >= _SPARSE_ONLY
    return {
        # On polynomials of real data the others may break down.
        "br": rows <= 600 or (rows <= 5000 and (features <= 10 or is_polynomial)),
        "fn": not is_sparse,
        # pfn hands over to fn if its subsample would be all the rows.
        "pfn": not is_sparse and features**3 < rows**2 and rows > 600,
        "sfn": has_dummies and features >= _SPARSE_FROM,
    }[method]


def _up_to(entries: int) -> Callable[[Problem], bool]:
    """General solvers run only where they can finish. A user's problem of unknown size counts."""

    def applies(problem: Problem) -> bool:
        size = problem.parameters.get("rows", 0) * problem.parameters.get("features", 0)
        return size <= (min(entries, _SMALL) if problem.build is public else entries)

    return applies


def _general(name: str, solve: Callable[..., Answer], entries: int, *requires: str) -> Solver:
    # Those that manage only the smallest problems are too far behind to need a second round.
    rounds = 1 if entries == _SMALL else None
    return Solver(
        name,
        solve,
        applies=_up_to(entries),
        requires=requires,
        rounds=rounds,
        timeout=_GENERAL_TIMEOUT,
    )


SOLVERS = [
    Solver(OURS, ours, ours=True),
    *(
        Solver(
            name,
            partial(quantreg.solve, method=method, tolerance=TOLERANCE),
            applies=partial(_can_be_fastest, method),
            version=quantreg.version,
            rounds=1,
            timeout=_QUANTREG_TIMEOUT,
        )
        for name, method in QUANTREG.items()
    ),
    _general("linprog", with_linprog, _MEDIUM),
    _general(
        "statsmodels", with_statsmodels, _MEDIUM, "statsmodels.regression.quantile_regression"
    ),
    _general("QuantileRegressor", with_scikit_learn, _SMALL),
    _general("cvxpy HiGHS", partial(with_cvxpy, solver="HIGHS"), _SMALL),
    _general("cvxpy Clarabel", partial(with_cvxpy, solver="CLARABEL"), _SMALL),
    _general("cvxpy SCS", partial(with_cvxpy, solver="SCS", eps=TOLERANCE), _SMALL),
    Solver(
        YARDSTICK,
        dsyrk,
        prepare=lambda data: np.asfortranarray(data.A),
        applies=lambda problem: problem.build is gaussian and problem.parameters["features"] >= 286,
        raced=False,
    ),
]
