import pytest

from harness import Claim, at_most, verify
from harness.mistakes import ClaimError


def verdict_on_false_claim(*bodies):
    claim = Claim("erratum", expect="fail")
    for body in bodies:
        claim.check(body)
    return verify(claim, raises=False).verdict


def test_a_false_claim_passes_only_while_it_is_refuted():
    holds, fails, crashes = (lambda: at_most(1, 2)), (lambda: at_most(2, 1)), (lambda: 1 / 0)
    assert verdict_on_false_claim(fails) == verdict_on_false_claim(holds, fails) == "pass"
    assert verdict_on_false_claim(holds) == verdict_on_false_claim() == "weak"
    assert verdict_on_false_claim(crashes) == verdict_on_false_claim(fails, crashes) == "error"


def test_a_false_claim_that_is_proved_says_so():
    claim = Claim("erratum", expect="fail")
    claim.states("x^2 >= 0")
    with pytest.raises(AssertionError, match="expected to fail, but this check is proved"):
        verify(claim)


def test_a_papers_macros_reach_every_text(tmp_path):
    preamble = tmp_path / "macros.tex"
    preamble.write_text(r"\newcommand{\R}{\mathbb{R}} \newcommand{\sq}[1]{{#1}^2} \def\half{0.5}")
    claim = Claim("c", r"$\R$", unchecked=r"$\R$", macros=preamble)
    claim.states(r"\sq{x} \ge \half x", given=r"x \ge \half", mutants={"m": r"\sq{x} \ge x"})

    @claim.check
    def described():
        r"""$\R$"""
        return at_most(1, 2)

    result = verify(claim)
    assert result.statement == result.unchecked == result.checks[1].description == r"$\mathbb{R}$"
    assert result.checks[0].scope == "proved"


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ({"expect": "false"}, 'expects "pass" or "fail"'),
        ({"macros": "macros.tex"}, "no macro is defined in 'macros.tex'"),
        ({"macros": {"R": "x"}}, "takes a pathlib.Path"),
    ],
)
def test_a_wrong_option_is_explained(option, cause):
    with pytest.raises(ClaimError, match=cause):
        Claim("c", **option)
