import os
import sys

import pytest
from click.testing import CliRunner

from harness.bench import suites
from harness.bench.selection import select
from harness.commands.bench import bench

BUNDLED = """
suite = Suite(
    "toy-sums",
    problems=[Problem("small", list, size=1), Problem("large", list, size=9, profiles=["full"])],
    solvers=[Solver("any", sum), Solver("modest", sum, applies=lambda problem: problem.size < 5)],
    score=print,
)
"""


@pytest.fixture(autouse=True)
def write(tmp_path, monkeypatch):
    """Writes suite files. The only bundled suite is a toy."""

    def write_file(name, text):
        (tmp_path / name).write_text("from harness.bench import *\n" + text)
        return name

    (tmp_path / "bundled").mkdir()
    write_file("bundled/toy_sums.py", BUNDLED)
    monkeypatch.setattr(suites, "__path__", [str(tmp_path / "bundled")])
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(os, "environ", dict(os.environ))
    monkeypatch.chdir(tmp_path)
    return write_file


def chosen(*arguments, **patterns):
    heats = select(*arguments, **patterns)
    return {heat.problem.name: [solver.name for solver in heat.solvers] for heat in heats}


def test_profiles_and_patterns():
    assert chosen([], "full") == {"small": ["any", "modest"], "large": ["any"]}
    assert chosen(["toy-sums", "toy_sums"], "quick") == {"small": ["any", "modest"]}
    assert chosen([], "full", problems=["*l"], solvers=["m*"]) == {"small": ["modest"]}


def test_an_added_problem_meets_the_bundled_solvers(write):
    path = write("p.py", "suite = Extension('toy-sums', problems=[Problem('mine', list)])")
    assert chosen([path], "full") == {"mine": ["any", "modest"]}
    assert chosen([path, f"./{path}"], "full") == {"mine": ["any", "modest"]}
    assert list(chosen(["toy-sums", path], "full")) == ["small", "large", "mine"]


def test_an_added_solver_meets_its_peers(write):
    solver = "Solver('mine', sum, applies=lambda problem: problem.size > 5)"
    path = write("s.py", f"suite = Extension('toy-sums', solvers=[{solver}])")
    assert chosen([path], "full") == {"large": ["any", "mine"]}


@pytest.mark.parametrize(
    ("text", "arguments", "words"),
    [
        ("", ["toy-sum"], "Did you mean toy-sums?"),
        ("", ["absent.py"], "not a Python file"),
        ("", ["mine.py"], "must set `suite`"),
        ("\n1 / 0", ["mine.py"], "mine.py:3"),
        ("def (", ["mine.py"], "mine.py:2"),
        ("Problem('p', list, profiles=['fast'])", ["mine.py"], "not 'fast'"),
        ("Problem(list, 'p')", ["mine.py"], "a name and then a function"),
        ("Problem('p', list, size='big')", ["mine.py"], "size must be a number"),
        ("suite = Extension('toy-sums', solvers=[Solver('any', sum)])", ["mine.py"], "named 'any'"),
        ("", ["--problem", "absent"], "nothing selected"),
        ("", ["--compare", "mine.py"], "not a result file"),
    ],
)
def test_wrong_usage_is_explained(write, text, arguments, words):
    write("mine.py", text)
    result = CliRunner().invoke(bench, arguments)
    assert result.exit_code == 2
    assert words in result.output
