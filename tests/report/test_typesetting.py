from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.report.typesetting import typeset, typesetting_faults


def parsed(statement):
    return ElementTree.fromstring(f"<p>{typeset(statement)}</p>".replace("<wbr>", ""))


@pytest.mark.parametrize(
    ("statement", "shown"),
    [
        (r"$a < b$ & c", "a<b & c"),
        (r"$\text{a<b}$", "a<b"),
        (r"$\mathbb E \mathbb R \mathbf 1$", "𝔼ℝ𝟏"),
        (r"$$\frac{\pi}{2}$$ costs \$2", "π2 costs $2"),
        (r"\(a\) or \[ b \]", "a or b"),
        (r"\[\begin{aligned} a &= b \\ c &= d \end{aligned}\]", "a=bc=d"),
        (r"$\operatorname*{argmax}_x \mathbbm{1}$", "argmaxx𝟙"),
        (r"$\{5\%\}$", "{5%}"),
    ],
)
def test_clean_formulas(statement, shown):
    tree = parsed(statement)
    assert typesetting_faults(statement) == []
    assert tree.find(".//math") is not None
    assert "".join(tree.itertext()) == shown


@pytest.mark.parametrize(
    "statement",
    [
        r"$\begin{tikzcd} a & b \end{tikzcd}$",
        r"\(x < 1",
        pytest.param("$" + r"\bm{" * 600 + "x" + "}" * 600 + "$", id="nested too deeply"),
        r"\[\unknown\]",
        r"$\unknown x$",
        r"$\frac{1}$",
        r"$x^{2$",
        r"$x^$",
        r"$5% < x$",
        r"$x < 1",
        r"$x \le $1",
        r"x \le 1",
    ],
)
def test_faulty_formulas_are_reported_and_shown_as_their_source(statement):
    assert typesetting_faults(statement)
    assert "".join(parsed(statement).itertext()) == statement


def test_a_long_formula_can_wrap_after_its_relations():
    assert typeset("$a = b^{c+d} < e$").count("<wbr>") == 2


TOKENS = ["\\href", "\\text", "\\style", "\\color", "\\left(", "\\log", "<b>", *'{}^_&x"-/| ']


@settings(max_examples=200)
@given(st.lists(st.sampled_from(TOKENS), max_size=8))
def test_any_formula_gives_mathml_or_code_and_nothing_else(tokens):
    for element in parsed(f"${' '.join(tokens)}$").iter():
        assert element.tag in ("p", "code") or element.tag.startswith("m")
        assert not {"href", "style"} & set(element.attrib)
