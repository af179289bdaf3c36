"""What a run may read, run and replace."""

import json
import shutil
import signal
from pathlib import Path

import pytest

from harness.report.folder import is_foreign

ROOT = Path(__file__).parents[2]
PASSES, FAILS = (
    "claim.check(lambda: at_most(0, 1))",
    "claim.for_each(n=[42])(lambda n: at_most(n, 1))",
)


@pytest.mark.parametrize("name", ["report.md", "report.html", "junit.xml", "verify.json"])
def test_a_users_file_is_never_replaced(project, name):
    project.claim("a.py", PASSES)
    mine = project.write(f"out/{name}", "# Verification of my thesis\n")
    for arguments in (["verify", "a.py"], ["report", ROOT / "tests/formats/1/verify.json"]):
        status, output = project.run(*arguments, "--out", "out")
        assert status == 2 and name in output and "did not write" in output
        assert mine.read_text() == "# Verification of my thesis\n"


def test_our_own_files_are_known():
    ours = [*ROOT.glob("reports/plots/*.svg"), *ROOT.glob("tests/formats/1/*.json")]
    ours += [ROOT / "reports/verification.md", ROOT / "reports/benchmarks.md"]
    assert [path.name for path in ours if is_foreign(path)] == []
    assert is_foreign(ROOT / "reports/degrees.svg") and is_foreign(ROOT / "README.md")


def test_a_counterexample_is_printed_even_if_it_cannot_be_saved(project):
    project.claim(
        "a.py", FAILS + "\nclaim.check(lambda: os.mkdir('out/verify.json') or at_most(0, 1))"
    )
    status, output = project.run("verify", "a.py", "--out", "out")
    assert (
        status == 2
        and "n = 42" in output
        and "cannot write" in output
        and "Traceback" not in output
    )


def test_a_run_that_dies_leaves_no_passed_page_and_a_refused_one_changes_nothing(project):
    def pages():
        return {path.name: path.read_text("utf-8") for path in project.folder.glob("out/*")}

    project.claim("a.py", PASSES)
    assert project.run("verify", "a.py", "--out", "out")[0] == 0
    passed = pages()
    assert project.run("verify", "nowhere.py", "--out", "out")[0] == 2 and pages() == passed

    project.claim("a.py", "open('started', 'w').write('1')\ntime.sleep(3)")
    process = project.start("verify", "a.py", "--out", "out")
    project.wait_for("started")
    process.send_signal(signal.SIGKILL)
    process.communicate()
    assert all(
        "not finished" in text and "Verification: passed" not in text for text in pages().values()
    )
    assert project.results("out")["a"]["verdict"] == "pass"


def test_replay_runs_only_files_that_the_user_trusts(project, tmp_path_factory):
    elsewhere, results = tmp_path_factory.mktemp("elsewhere"), "reports/latest/verify.json"
    project.claim("a.py", "open('ran', 'w')\n" + FAILS)
    project.write("deploy.py", "open('ran', 'w')")
    project.run("verify", "a.py")
    shutil.move(project.folder / "a.py", elsewhere)
    (project.folder / "ran").unlink()
    run = json.loads((project.folder / results).read_text("utf-8"))
    for path, bundled in (
        ("deploy.py", False),
        ("../" * 20 + f"{elsewhere}/a.py", True),
        (f"{elsewhere}/a.py", False),
    ):
        run["claims"][0] |= {"path": path, "bundled": bundled}
        project.write(results, json.dumps(run))
        status, output = project.run("replay", results)
        assert status == 1 and "not run" in output and not (project.folder / "ran").exists()
    assert "n = 42" in project.run("replay", results, elsewhere)[1]


@pytest.mark.parametrize("depth", [600, 5000])
def test_a_deeply_nested_result_file_is_refused(project, depth):
    run = (ROOT / "tests/formats/1/verify.json").read_text("utf-8")
    project.write(
        "deep.json",
        run.replace('"values": {', '"values": {"deep": ' + "[" * depth + "]" * depth + ",", 1),
    )
    for command in ("report", "replay"):
        status, output = project.run(command, "deep.json")
        assert status == 2 and "nested too deeply" in output and "Traceback" not in output


def test_a_long_temporary_folder_works(project):
    project.claim("a.py", PASSES)
    (folder := project.folder / ("t" * 120)).mkdir()
    assert project.run("verify", "a.py", TMPDIR=str(folder))[0] == 0


def test_a_mutant_edits_the_text_that_was_run_wherever_its_name_leads(project):
    project.write("claims/agnostic/hermite/hermite_gradient.py", "# another file of that name")
    status, output = project.run("verify", "hermite-gradient", "--profile", "quick")
    assert status == 0, output


def test_a_timeout_names_its_case(project):
    project.claim("a.py", "claim.for_each(n=[0, 99])(lambda n: time.sleep(n) or at_most(0, 1))")
    assert "while running the case n = 99" in project.run("verify", "a.py", "--timeout", 3)[1]


def test_a_ball_made_on_import_is_precise(project):
    body = "from flint import arb\nPI = arb.pi()\nclaim.check(lambda: equal(PI**2 / 6, arb(2).zeta(), atol=1e-25))"
    project.claim("a.py", body)
    assert project.run("verify", "a.py")[0] == 0
