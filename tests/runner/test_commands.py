"""The commands, as a user runs them."""

import json
import subprocess
import sys

import pytest

RANDOM = """
from hypothesis import strategies as st
for bound in range(3):
    @claim.for_all(x=reals(0, 1), n=st.integers(0, 10**9), word=st.sampled_from(sorted({"a", "b"})))
    @claim.mutant("tighter", c=0.5)
    def noisy(x, n, word, rng, c=3):
        return at_most(x * rng.random() + n % 1000 / 1000 + hash(word) % 7 / 7, c)
"""


def without_times(claims):
    return {
        (id, check["name"]): {**check, "seconds": 0}
        for id, claim in claims.items()
        for check in claim["checks"]
    }


def test_help_imports_nothing_heavy():
    code = "import sys, harness.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "sympy", "hypothesis", "rich", "scipy"} & set(loaded)


def test_new_writes_a_claim_that_passes_and_never_overwrites(project):
    assert project.run("new", "claims/my_lemma.py")[0] == 0
    status, output = project.run("verify", "claims/my_lemma.py", "--seed", 7)
    assert status == 0 and output.startswith("seed 7")
    [check] = project.results()["my-lemma"]["checks"]
    assert check["counterexample"] is None and check["mutants"][0]["refuted"] is True
    written = {path.name for path in (project.folder / "reports/latest").iterdir()}
    assert written == {"verify.json", "junit.xml", "report.md", "report.html"}

    path = project.write("claims/my_lemma.py", "mine")
    status, output = project.run("new", "claims/my_lemma.py")
    assert (status, path.read_text()) == (2, "mine") and "exists" in output


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["verify", "moment-macthing"], "Did you mean 'moment-matching'?"),
        (["show", "correlation_lemma"], "Did you mean 'correlation-lemma'?"),
        (["verify", "zz*"], "no claim matches"),
        (["verify", "nowhere.py"], "no such file"),
        (["verify", "plain.py"], "no claim is defined"),
        (["verify", "one.py::two"], "Did you mean 'one'?"),
        (["verify", "--shard", "3/2"], "I/N"),
        (["verify", "--timeout", "nan"], "positive"),
        (["verify", "one.py", "--out", "plain.py/out"], "cannot write"),
        (["replay", "plain.py"], "damaged"),
    ],
)
def test_wrong_usage_gives_status_2_and_the_cause(project, arguments, cause):
    project.write("plain.py", "x = 1")
    project.claim("one.py", "claim.check(lambda: equal(1, 1))")
    status, output = project.run(*arguments)
    assert status == 2 and cause in output and "Traceback" not in output


def test_a_users_folders_work_with_and_without_init(project):
    project.write("my_project.py", "ONE = 1")
    project.write("claims/__init__.py", "")
    project.write("claims/shared.py", "TWO = 2")
    project.claim(
        "claims/statistics.py",
        """
        import statistics, shared, claims.shared, my_project
        from .shared import TWO
        claim.check(lambda: equal(statistics.median([shared.TWO, TWO]), 2 * my_project.ONE))
        claim = Claim("rebound")
        claim.check(lambda: equal(claims.shared.TWO, 2))
        """,
    )
    project.write("loose/shared.py", "TWO = 3")
    project.claim("loose/other.py", "import shared\nclaim.check(lambda: equal(shared.TWO, 3))")
    status, output = project.run("verify", "claims", "loose/*.py", "./loose/../loose/other.py")
    assert status == 0, output
    assert set(project.results()) == {"statistics", "rebound", "other"}
    assert project.results()["rebound"]["rerun"].startswith(
        "harness verify claims/statistics.py::rebound --seed 0"
    )
    assert project.run("verify", "claims/statistics.py::reb*")[0] == 0
    assert set(project.results()) == {"rebound"}


def test_list_and_show_keep_users_text_and_prints_apart(project):
    project.claim("a.py", "print('noise')\n" + RANDOM, id="[bold]x[/]")
    listed = json.loads(project.run("list", "a.py", "--json")[1])
    assert [(c["id"], len(c["checks"])) for c in listed] == [("[bold]x[/]", 3)]
    status, output = project.run("show", "a.py")
    assert status == 0 and "[bold]x[/]" in output and "mutant: tighter" in output


def test_one_seed_gives_one_result_for_any_jobs_shards_and_ci(project):
    project.claim("a.py", RANDOM)
    project.claim("b.py", "import sklearn\n" + RANDOM)
    common = ["verify", "--profile", "quick", "--seed"]
    project.run(*common, 5, "a.py", "b.py", "--jobs", 1, "--out", "whole", CI="")
    for shard, order in ((1, ["a.py", "b.py"]), (2, ["b.py", "a.py"])):
        arguments = [*order, "--jobs", 2, "--shard", f"{shard}/2", "--out", shard]
        assert project.run(*common, 5, *arguments, CI="true")[0] == 0
    assert project.run("report", "1/verify.json", "--out", "half")[0] == 1
    assert project.run("report", "1/verify.json", "2/verify.json", "--out", "merged")[0] == 0
    whole = without_times(project.results("whole"))
    assert len(whole) == 6 and without_times(project.results("merged")) == whole

    project.run(*common, 6, "a.py", "b.py", "--out", "other", CI="true")
    assert without_times(project.results("other")) != whole


def test_replay_uses_the_stored_values_on_todays_code(project):
    body = "claim.for_all(n=integers(0, 99))(lambda n: at_most({}, 41))"
    project.claim("a.py", body.format("n"))
    status, output = project.run("verify", "a.py")
    assert status == 1 and "n = 42" in output and "left:  42" in output and "right: 41" in output
    results = "reports/latest/verify.json"

    project.claim("a.py", body.format("2 * n"))
    status, output = project.run("replay", results)
    assert status == 1 and "left:  84" in output
    project.claim("a.py", body.format("n - 1"))  # false elsewhere, but replay does not search
    assert project.run("replay", results)[0] == 0
    project.claim("a.py", "")
    status, output = project.run("replay", results)
    assert status == 1 and "no longer has" in output


def test_shards_of_two_versions_of_a_file_do_not_merge_green(project):
    body = "claim.check(lambda: at_most({}, 1))\nclaim.check(lambda: at_most(0, 1))"
    for shard, left in ((1, 0), (2, 5)):
        project.claim("a.py", body.format(left))
        assert project.run("verify", "a.py", "--shard", f"{shard}/2", "--out", shard)[0] == 0
    assert project.run("report", "1/verify.json", "2/verify.json")[0] == 1
