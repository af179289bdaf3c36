import ast

from click.testing import CliRunner

from tools.planting.__main__ import main
from tools.planting.bugs import bugs_in, modules

SAMPLE = '''
LIMIT = 2 + 2

def f(é: int | None, x=1 + 1):
    """é + 1"""
    if é < 0:
        raise ValueError(é + 1)
    if budget > 0:
        x = x + 3
    x = LIMIT * 2 if x[-1] else 1e-9 * x
    return max(-é, 0.5 * x) >= x
'''


def test_the_frame_has_formulas_and_no_guards_or_tuning(tmp_path):
    path = tmp_path / "sample.py"
    path.write_text(SAMPLE, "utf-8")
    returned = [ast.unparse(ast.parse(bug.source)).split("return ")[1] for bug in bugs_in(path)]
    assert returned == [
        "max(-é, 0.5 * x) <= x",
        "min(-é, 0.5 * x) >= x",
        "max(é, 0.5 * x) >= x",
        "max(-é, 0.5 / x) >= x",
        "max(-é, 1.0 * x) >= x",
    ]


def test_searches_are_left_out_and_their_checkers_are_not():
    names = {"/".join(path.parts[-2:]) for path in modules()}
    assert {"lad/certificate.py", "sq/oracles.py"} <= names
    assert not {"lad/solver.py", "sq/arguments.py"} & names


def test_a_run_reports_its_share():
    options = "--seed 1 --bugs 3 --within gaussian/polynomials --claims hermite_gradient"
    result = CliRunner().invoke(main, options.split())
    assert result.exit_code == 0, result.output
    assert result.output.count("  ->  ") == 3 and " of 3, " in result.output
