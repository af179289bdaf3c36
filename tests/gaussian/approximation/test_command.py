import json
from fractions import Fraction

import pytest
from click.testing import CliRunner

from harness.cli import main


def approx(*arguments):
    return CliRunner().invoke(main, ["approx", *map(str, arguments)])


def record(*arguments):
    return json.loads(approx(*arguments, "--json").stdout, parse_constant=pytest.fail)


def test_json_is_certified_by_default_and_rounded_outward():
    found = record("sign(x - 0.7)", "--degree", 20)
    assert (found["degree"], found["certified"]) == (20, True)
    value = Fraction("0.1472372032417788047321352")
    assert value - Fraction(1, 10**17) < Fraction(found["lower"]) < value < Fraction(found["upper"])
    assert found["error"] == pytest.approx(float(value), 1e-15)


@pytest.mark.parametrize("text", ["-tanh(x)", "- tanh x", "--tanh(x)"])
def test_an_expression_may_start_with_a_minus_sign(text):
    expected = record("tanh", "--degree", 1)["error"]
    assert record(text, "--degree", 1)["error"] == expected == record("--degree=1", text)["error"]


def test_the_least_degree():
    assert record("relu", "--error", 0.1, "--norm", 2)["degree"] == 4
    assert "degree     3, the least" in approx("sign", "--error", 0.4).stdout


def test_only_an_exact_fit_has_error_zero():
    assert "L2 error   at most " in approx("sin", "--degree=200", "--norm=2").stdout
    assert (
        "L2 error   below about" in approx("sin", "--degree=200", "--norm=2", "--no-certify").stdout
    )
    assert "L1 error   0\n" in approx("x^2", "--degree", 2).stdout


def test_an_uncertified_answer_says_so():
    assert approx("log|x|", "--degree", 0).exit_code == 1
    assert approx("relu", "--degree", 2, "--no-certify").exit_code == 0
    found = record("relu", "--degree", 2, "--no-certify")
    assert (found["certified"], found["lower"], found["upper"]) == (False, "0", "Infinity")


@pytest.mark.parametrize(("text", "norm"), [("0 < x < 1", 1), ("relu", 2), ("x^2", 2)])
def test_plot(text, norm, tmp_path):
    path = tmp_path / "new" / "plot.svg"
    assert approx(text, "--degree", 3, "--norm", norm, "--plot", path).exit_code == 0
    picture = path.read_text(encoding="utf-8")
    assert text.replace("<", "&lt;") in picture and "witness g" in picture


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["x + y", "--degree", 2], "second variable"),
        (["foo(x)", "--degree", 2], "unknown name 'foo'"),
        (["exp(x^2)", "--degree", 2], "not integrable"),
        (["x", "--degree", -1], "non-negative"),
        (["x", "--degree", "two"], "not a valid integer"),
        (["sign", "--degree", 10**9], "limit"),
        (["sign", "--error", 1e-9], "limit"),
        (["sign", "--error", "nan"], "positive"),
        (["sign"], "exactly one of"),
        (["sign", "--degree", 1, "--error", 1], "exactly one of"),
        (["sign", "--degree", 1, "--norm", 3], "1 or 2"),
        (["sign", "--degree", 1, "--plot", "picture.txt"], "must end in"),
    ],
)
def test_bad_input_is_one_line_and_status_2(arguments, cause):
    result = approx(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr and len(result.stderr.splitlines()) == 1
