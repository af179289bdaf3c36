import pytest

from harness.macros import MacroError, expand, read_macros

PREAMBLE = r"""
\usepackage{amsmath} % \newcommand{\hidden}{x}
\newcommand{\R}{\mathbb{R}}
\newcommand*\eps{\varepsilon}
\newcommand{\norm}[2][2]{\|#2\|_{#1}}
\providecommand{\atmost}[1]{\le#1}
\renewcommand{\Pr}{\mathbf{\Pr}}
\def\pair#1#2{\langle #1, #2\rangle}
\def\1{\mathbf 1}
\DeclareMathOperator{\tr}{tr}
\DeclarePairedDelimiter\abs{\lvert}{\rvert}
\newcommand{\set}[1]{%
  \{#1\}}
\newcommand{\unclosed}{
"""


@pytest.mark.parametrize(
    ("text", "expanded"),
    [
        (r"\R^n \Rightarrow \hidden \unclosed", r"\mathbb{R}^n \Rightarrow \hidden \unclosed"),
        (r"x_\eps \\eps", r"x_{\varepsilon} \\eps"),
        (r"\norm{x} \norm[1]{\norm y}", r"\|x\|_{2} \|\|y\|_{2}\|_{1}"),
        (r"\atmost{x}", r"\le x"),
        (r"\Pr[\1]", r"\mathbf{\Pr}[\mathbf 1]"),
        (r"\pair{a_{1}}\eps", r"\langle a_{1}, \varepsilon\rangle"),
        (r"\tr A", r"\operatorname{tr} A"),
        (r"\abs*{x}", r"\left\lvert x \right\rvert"),
        (r"\set{\}}", "\n  \\{\\}\\}"),
        (r"$\norm$ and \pair{x}", r"$\norm$ and \pair{x}"),
    ],
)
def test_expansion(text, expanded):
    assert expand(text, read_macros(PREAMBLE)) == expanded


def test_macros_that_multiply_are_refused():
    with pytest.raises(MacroError, match="characters"):
        expand(r"\two{" * 40 + "x" + "}" * 40, read_macros(r"\def\two#1{#1#1}"))
