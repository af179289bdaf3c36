import configparser
import json

import pytest

from harness.commands.init import requirement

FILES = ["claims/example.py", "tox.ini", ".github/workflows/claims.yml"]


def test_the_command_that_tox_would_run_proves_the_example(project):
    assert project.run("init")[0] == 0
    tox = configparser.ConfigParser(interpolation=None)
    tox.read(project.folder / "tox.ini")
    assert tox["testenv:claims"]["deps"].startswith("lemma-harness")
    assert "run: tox -e claims" in (project.folder / FILES[2]).read_text()
    assert project.run(*tox["testenv:claims"]["commands"].split()[1:-1])[0] == 0
    [check] = project.results()["example"]["checks"]
    assert (check["scope"], check["mutants"][0]["refuted"]) == ("proved", True)


def test_a_run_of_the_bundled_claims_points_to_ones_own(project):
    project.run("init")
    assert "run: harness verify claims" in project.run("verify", "--shard", "1000/1000")[1]


def test_nothing_is_overwritten(project):
    paths = [project.write(f"paper/{name}", "mine") for name in FILES[:2]]
    status, output = project.run("init", "paper")
    assert (status, [path.read_text() for path in paths]) == (0, ["mine", "mine"])
    assert (project.folder / "paper" / FILES[2]).exists()
    assert "    [testenv:claims]" in output


def test_a_file_in_the_way_is_named(project):
    project.write("claims", "mine")
    status, output = project.run("init")
    assert status == 2 and "claims/example.py" in output and "Traceback" not in output


GIT = {"vcs_info": {"vcs": "git", "commit_id": "abc"}}


@pytest.mark.parametrize(
    ("origin", "expected"),
    [
        (None, "==1.0"),
        ({"url": "file:///a%20b"}, " @ file:///a%20b"),
        ({"url": "https://me:secret@example.org/r", **GIT}, " @ git+https://example.org/r@abc"),
        ({"url": "ssh://git@example.org/r", **GIT}, " @ git+ssh://git@example.org/r@abc"),
        ({"url": "https://example.org/a.whl?token=secret"}, " @ https://example.org/a.whl"),
    ],
)
def test_tox_installs_from_the_same_place_with_no_secret(origin, expected):
    assert requirement("1.0", origin and json.dumps(origin)) == f"lemma-harness{expected}"
