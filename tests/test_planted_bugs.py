"""A bug in the library must turn `harness verify` red on the claim that rests on it."""

import shutil
from pathlib import Path

import pytest

from harness.runner.sources import bundled_sources
from tools.planting.bugs import Bug
from tools.planting.trials import first_red

ROOT = Path(__file__).parents[1]
RECURRENCE = "gaussian/hermite.py", "x * current - sqrt(k) * previous"
WITNESS = "gaussian/approximation/solver/solution.py", "step_function(self.edges, self.values)"
DRAW = "llp/paper/rounding.py", "rng.standard_normal(len(factor)) @ factor"
BIASED_DRAW = *DRAW, "rng.normal(0.2, size=len(factor)) @ factor"
ACCURACY = "sq/reductions.py", "return self.eta / 4", "return self.eta / 2"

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
    ("sq/dimension.py", "(beta - gamma) / (tolerance**2 - gamma)", "beta / tolerance**2", "sq-query-bound"),
    ("sq/dimension.py", "/ kill_bound(gamma, beta", "/ kill_bound(0, beta", "sq-query-bound"),
    (*ACCURACY, "boolean-sq-lower-bound"),
    (*ACCURACY, "csq-lower-bound"),
    (*ACCURACY, "real-sq-lower-bound"),
    ("sq/reductions.py", "margin = self.eta**2 / 4", "margin = self.eta**2 / 2", "real-sq-lower-bound"),
    ("sq/oracles.py", "_moments(bounded, 2)", "_moments(bounded, 2 / 4)", "sq-oracles"),
    ("gaussian/approximation/certificate.py", "correlation + slack", "correlation - slack", "moment-matching"),
    ("regression/estimators.py", "best_threshold(", "0 * best_threshold(", "l1-regression-upper-bound"),
    ("regression/least_squares.py", "(y - A @ coef) ** 2", "abs(y - A @ coef)", "l2-regression-upper-bound"),
    ("gaussian/approximation/certificate.py", "correlation + slack", "correlation - slack", "sign-l1-degree"),
    ("gaussian/laws/comb.py", "values.sum(axis=1)[accepted]", "values.sum(axis=1)", "moment-matching-comb"),
    ("gaussian/laws/dwise.py", "< float(UNIFORM_SHARE)", "< 0.25", "dwise-gaussian-sampler"),
    ("gaussian/laws/dwise.py", "Fraction(6, 25)", "Fraction(1, 4)", "dwise-gaussian-sampler"),
    (*BIASED_DRAW, "llp-hyperplane-rounding"),
    (*BIASED_DRAW, "llp-expected-count"),
    (*BIASED_DRAW, "llp-two-fifths"),
]  # fmt: skip


def planted(file, right, wrong):
    path = ROOT / "harness" / file
    source = path.read_text("utf-8")
    assert source.count(right) == 1
    return Bug(path, 0, right, wrong, source.replace(right, wrong))


@pytest.mark.parametrize(("file", "right", "wrong", "id"), BUGS, ids=[bug[2] for bug in BUGS])
def test_a_planted_bug_is_refuted(file, right, wrong, id):
    red = first_red(planted(file, right, wrong), bundled_sources()[id])
    # Redrawing raises when it gives up. Any other error would mean that the trial itself is broken.
    assert red.startswith(("fail", "error") if id == "llp-two-fifths" else "fail")


def test_a_harmless_change_is_not_refuted():
    bug = planted(*ACCURACY[:2], "return 0.25 * self.eta")
    assert first_red(bug, bundled_sources()["boolean-sq-lower-bound"]) is None


def test_the_command_goes_red(project):
    *change, id = BUGS[0]
    bug, copy = planted(*change), project.folder / "copy"
    for folder in ("harness", "claims"):
        shutil.copytree(ROOT / folder, copy / folder)
    (copy / bug.path.relative_to(ROOT)).write_text(bug.source, "utf-8")

    status, output = project.run("verify", id, "--profile", "quick", PYTHONPATH=str(copy))
    assert (status, project.results()[id]["verdict"]) == (1, "fail"), output
