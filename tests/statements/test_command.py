import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from harness.commands.decide import decide


def run(*arguments):
    result = CliRunner().invoke(decide, list(map(str, arguments)), catch_exceptions=False)
    return result.exit_code, result.output


def test_it_prints_what_it_read_and_then_the_verdict():
    status, output = run("-x^2 <= 0")
    assert status == 0 and output.startswith("read: −x² ≤ 0\n✓ pass: proved")
    status, output = run("2^n >= n^2", "--given", "n in N")
    assert status == 1 and "false at n = 3" in output


def test_json():
    assert json.loads(run("x^2 >= 0", "--json")[1])["scope"] == "proved"
    best = json.loads(run("x(1 - x) <= C", "--best", "C", "--json")[1])
    assert (best["holds_at"], best["exact"], best["scope"]) == ("0.25", True, "proved")


@pytest.mark.parametrize(
    "arguments",
    [["1/2x > 0"], ["(x > 0"], ["x"], ["x > 0", "--best", "C"], ["a + b > c", "--plot", "a.png"],
        ["x > 0", "--plot", "a.txt"], []],
)  # fmt: skip
def test_bad_input_takes_one_line_and_status_2(arguments, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    status, output = run(*arguments)
    assert status == 2 and len(output.strip().splitlines()) == 1


@pytest.mark.parametrize(
    ("arguments", "mark"),
    [(["sin x <= x/2"], "counterexample"), (["2ab <= a^2 + b^2"], "tightest"),
        (["x e^(-x) <= C", "--best", "C"], "counterexample|tightest")],
)  # fmt: skip
def test_the_plot_marks_the_telling_point(arguments, mark, tmp_path):
    run(*arguments, "--plot", tmp_path / "plot.svg")
    assert any(word in (tmp_path / "plot.svg").read_text("utf-8") for word in mark.split("|"))


def test_it_imports_nothing_slow():
    code = "import sys, harness; harness.decide('e^x >= 1 + x'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"sympy", "hypothesis", "rich", "scipy", "matplotlib"} & set(loaded)
