"""Whatever a check or a file does, it costs only that check or file."""

import json
import os
import signal
from xml.etree import ElementTree

import psutil
import pytest

FINE = "claim.check(lambda: at_most(1, 2))\n"


def verdicts(claim):
    return {check["name"]: check["verdict"] for check in claim["checks"]}


def test_every_kind_of_accident_is_one_error(project):
    project.claim(
        "claims/accidents.py",
        """
        import ctypes, subprocess
        @claim.check
        @claim.budget(seconds=2)
        def hangs_in_c():
            open("child", "w").write(str(subprocess.Popen(["sleep", "600"]).pid))
            sum(range(10**15))
        @claim.check
        def segfaults():
            print("last words")
            ctypes.string_at(0)
        @claim.check
        def exits(): sys.exit(0)
        @claim.check
        def exits_hard(): os._exit(0)
        @claim.check
        def exhausts_memory(): return bytearray(10**13)
        @claim.check
        def is_killed(): os.kill(os.getpid(), 9)
        @claim.check
        def kills_its_host(): os.kill(os.getppid(), 9); time.sleep(5)
        STATE = []
        @claim.check
        def changes_state(): STATE.append(1); return equal(len(STATE), 1)
        @claim.check
        def sees_no_state(): return equal(len(STATE), 0)
        """,
    )
    project.write("claims/syntax.py", "x = 1\ndef (:\n")
    project.write("claims/missing.py", "\n\nimport no_such_module\n")
    project.write("claims/quits.py", "raise SystemExit(0)\n")
    project.write("claims/crashes.py", "import ctypes\nctypes.string_at(0)\n")
    project.claim("claims/mistaken.py", "claim.for_all(x=reals(1, 0))")
    project.claim("claims/fine.py", FINE)
    project.claim("claims/fine_again.py", FINE, id="twice")
    project.claim("claims/fine_once_more.py", FINE, id="twice")

    status, output = project.run("verify", "claims", "--jobs", 2)
    results = project.results()
    assert status == 1 and "Traceback" not in output
    messages = {check["name"]: check["message"] for check in results["accidents"]["checks"]}
    survived = {"changes_state", "sees_no_state"}
    assert verdicts(results["accidents"]) == {
        name: "pass" if name in survived else "error" for name in messages
    }
    assert messages["hangs_in_c"].startswith("claims/accidents.py:9: timeout")
    assert messages["segfaults"].startswith("claims/accidents.py:13: crash")
    assert "last words" in messages["segfaults"]
    assert "MemoryError" in messages["exhausts_memory"]
    assert not project.survivors([int(project.wait_for("child"))])
    for name, line in {"syntax": 2, "missing": 3, "quits": 1, "crashes": 2, "mistaken": 4}.items():
        [check] = results[f"claims/{name}.py"]["checks"]
        assert check["verdict"] == "error"
        assert check["message"].startswith(f"claims/{name}.py:{line}: ")
    assert results["fine"]["verdict"] == "pass"
    assert results["twice"]["verdict"] == "error" and "duplicate id 'twice'" in output
    ElementTree.parse(project.folder / "reports/latest/junit.xml")
    assert (project.folder / "reports/latest/report.html").exists()


def test_a_file_that_hangs_on_import_is_timed_out(project):
    project.write("stuck.py", "import time\ntime.sleep(600)\n")
    assert project.run("verify", "stuck.py", "--timeout", 0.5)[0] == 1
    assert "timeout" in project.results()["stuck.py"]["checks"][0]["message"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_stopping_keeps_results_and_leaves_no_process(project, stop):
    project.claim(
        "slow.py",
        """
        @claim.check
        def quick(): return at_most(1, 2)
        @claim.check
        def slow():
            with open("started", "w") as file: file.write("yes")
            sum(range(10**15))
        """,
    )
    process = project.start("verify", "slow.py", "--jobs", 1)
    project.wait_for("started")
    family = [child.pid for child in psutil.Process(process.pid).children(recursive=True)]
    # A terminal signals the whole foreground group; anything else, just the command.
    (os.killpg if stop == signal.SIGINT else os.kill)(process.pid, stop)
    output, _ = process.communicate(timeout=60)
    assert len(family) >= 3 and not project.survivors(family)
    if stop != signal.SIGKILL:
        assert process.returncode == 1 and "Traceback" not in output
        assert verdicts(project.results()["slow"]) == {"quick": "pass", "slow": "error"}
        run = json.loads((project.folder / "reports/latest/verify.json").read_text())
        assert run["incomplete"] == ["interrupted: 1 of 2 checks did not finish"]


def test_assertions_count_under_python_dash_o(project):
    project.claim(
        "asserts.py",
        """
        @claim.check
        def only_asserts(): assert 1 < 2
        @claim.check
        def asserts_too():
            assert 2 < 1
            return at_most(1, 2)
        """,
    )
    project.run("verify", "asserts.py", flags=["-O"])
    assert set(verdicts(project.results()["asserts"]).values()) == {"error"}


def test_a_timeout_or_odd_text_loses_nothing_that_was_found(project):
    project.claim(
        "slow.py",
        """
        import subprocess
        @claim.for_each(n=[1, 2])
        @claim.budget(seconds=2)
        def false_then_hangs(n):
            time.sleep(600 * (n - 1))
            return at_most(1.5, n)
        @claim.check
        @claim.mutant("endless", wait=600)
        @claim.budget(seconds=2)
        def has_a_slow_mutant(wait=0):
            time.sleep(wait)
            return equal(1, 1)
        @claim.check
        def leaves_a_daemon():
            daemon = subprocess.Popen(["sleep", "600"], start_new_session=True)
            with open("daemon", "w") as file: file.write(str(daemon.pid))
            raise ValueError("\\udc80")
        """,
    )
    assert project.run("verify", "slow.py")[0] == 1
    failed, mutated, odd = project.results()["slow"]["checks"]
    assert failed["verdict"] == "fail" and failed["counterexample"]["values"]["n"] == 1
    assert mutated["verdict"] == "error" and "'endless' did not finish" in mutated["message"]
    assert "ValueError: \\udc80" in odd["message"]
    assert not project.survivors([int(project.wait_for("daemon"))])
