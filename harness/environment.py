"""What a result file records about the machine, and the thread limit that runs share."""

import os
import platform
from datetime import UTC, datetime
from importlib.metadata import version

LIBRARIES = (
    "lemma-harness",
    "numpy",
    "scipy",
    "sympy",
    "hypothesis",
    "python-flint",
    "cvxpy",
    "scikit-learn",
)

# Workers and BLAS threads oversubscribe the cores unless limited, and tox drops these variables.
SINGLE_THREADED = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


def describe_environment() -> dict[str, str]:
    return {
        "python": platform.python_version(),
        "system": f"{platform.system()} {platform.machine()}",
        "cores": str(os.cpu_count()),
        **{library: version(library) for library in LIBRARIES},
    }


def timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
