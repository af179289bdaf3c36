"""A bug in the library must turn `harness verify` red on a headline claim."""

import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
RECURRENCE = "gaussian/hermite.py", "x * current - sqrt(k) * previous"
WITNESS = "gaussian/approximation/solver/solution.py", "step_function(self.edges, self.values)"
DRAW = "llp/paper/rounding.py", "rng.standard_normal(len(factor)) @ factor"

BUGS = [
    (*RECURRENCE, "x * current - k * previous", "moment-matching"),
    (*RECURRENCE, "x * current + sqrt(k) * previous", "correlation-lemma"),
    (*RECURRENCE, "x * current - sqrt(k + 1) * previous", "noise-sensitivity-degree"),
    (*WITNESS, "step_function(self.edges, [-v for v in self.values])", "moment-matching"),
    (*WITNESS, "step_function([(e * 1.000001).mid() for e in self.edges], self.values)", "moment-matching"),
    (*DRAW, "rng.standard_normal(factor.shape[1])", "llp-two-fifths"),
    (*DRAW, "rng.random(len(factor)) @ factor", "llp-two-fifths"),
    ("llp/paper/rounding.py", "else -halfspace", "else halfspace", "llp-two-fifths"),
    ("llp/paper/rounding.py", "math.ceil(bags.", "math.floor(bags.", "llp-two-fifths"),
]  # fmt: skip


@pytest.mark.parametrize(("file", "right", "wrong", "id"), BUGS, ids=[bug[2] for bug in BUGS])
def test_a_planted_bug_is_refuted(project, file, right, wrong, id):
    copy = project.folder / "copy"
    for folder in ("harness", "claims"):
        shutil.copytree(ROOT / folder, copy / folder)
    path = copy / "harness" / file
    source = path.read_text("utf-8")
    assert source.count(right) == 1
    path.write_text(source.replace(right, wrong), "utf-8")

    status, output = project.run("verify", id, "--profile", "quick", PYTHONPATH=str(copy))
    assert status == 1
    # Redrawing raises when it gives up. Any other error would mean that the trial itself is broken.
    assert project.results()[id]["verdict"] == "fail" or "roundings satisfied" in output, output
