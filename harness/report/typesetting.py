"""Statements as HTML, with their LaTeX turned into MathML.

latex2mathml never reports what it could not read, and passes links and styles through, so its
output is inspected. A formula that fails is shown as its source.
"""

import html
import re
from collections.abc import Iterator
from functools import lru_cache
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

from harness.report.escaping import Piece, split_formulas
from harness.report.typography import polish

_ARITY = {"mfrac": 2, "mroot": 2, "msub": 2, "msup": 2, "munder": 2, "mover": 2}
_ARITY |= {"msubsup": 3, "munderover": 3}
_TAGS = {*_ARITY, "math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "msqrt", "mstyle"}
_TAGS |= {"mtable", "mtr", "mtd", "mpadded", "mphantom", "menclose"}
_ATTRIBUTES = {"mathvariant", "stretchy", "fence", "form", "accent", "linethickness", "width"}
_ATTRIBUTES |= {"displaystyle", "scriptlevel", "minsize", "maxsize", "movablelimits"}
_ATTRIBUTES |= {"columnalign", "lspace", "rspace", "notation"}
_BREAK_AFTER = set("=<>≤≥≠≈∈⊂⊆→⇒⟹⇔+,;")


class TypesettingError(ValueError):
    pass


def typeset(statement: str) -> Markup:
    return Markup("").join(
        _formula_or_source(piece) if piece.latex else escape(piece.source)
        for piece in split_formulas(statement)
    )


def typesetting_faults(statement: str) -> list[str]:
    """What would not be typeset cleanly in this statement; empty if all is well."""
    faults = []
    if statement.replace(r"\$", "").count("$") % 2:
        faults.append("a dollar sign is not closed")
    for source, latex, is_display in split_formulas(statement):
        if latex:
            try:
                _mathml(latex, is_display)
            except TypesettingError as error:
                faults.append(f"{source}: {error}")
        elif macro := re.search(r"\\([A-Za-z]+|[][()])", source):
            faults.append(f"{macro[0]} stands outside a formula")
    return faults


def _formula_or_source(piece: Piece) -> Markup:
    try:
        mathml = _mathml(piece.latex, piece.is_display)
    except TypesettingError:
        return Markup("<code>{}</code>").format(piece.source)
    return Markup('<span class="display">{}</span>').format(mathml) if piece.is_display else mathml


@lru_cache(maxsize=4096)
def _mathml(latex: str, is_display: bool) -> Markup:
    bare = re.sub(r"\\[^A-Za-z]", "", latex)
    if bare.count("{") != bare.count("}"):
        raise TypesettingError("the braces do not match")
    if "%" in bare:
        raise TypesettingError(r"% would hide the rest; write \%")
    try:
        tree = convert_to_element(re.sub(r"(\\(?:begin|end))\{aligned\}", r"\1{align*}", latex))
    except Exception as error:  # its errors share no base class
        raise TypesettingError(f"cannot be parsed ({type(error).__name__})") from error
    for element in tree.iter():
        _clean(element)
    polish(tree)
    lines = _lines(tree, {"displaystyle": "true"} if is_display else {})
    return Markup("<wbr>".join(tostring(line, "unicode", method="html") for line in lines))


def _clean(element: Element) -> None:
    if element.tag not in _TAGS or len(element) != _ARITY.get(element.tag, len(element)):
        raise TypesettingError(f"gives a malformed {element.tag}")
    if element.tag == "mi" and re.fullmatch("&#x000[4-7].;", element.text or ""):
        element.set("mathvariant", "normal")  # all that is left of a one-letter \mathrm
    text = element.text = html.unescape(element.text or "")
    if re.search(r"\\.", text) or (text == "&" and element.tag == "mi"):
        raise TypesettingError(f"{text} is not understood")
    element.attrib = {name: value for name, value in element.items() if name in _ATTRIBUTES}


def _lines(tree: Element, attributes: dict[str, str]) -> Iterator[Element]:
    """The formula cut after its outermost relations, since browsers never wrap MathML."""
    line = Element("math", attributes)
    for element in tree[0]:
        line.append(element)
        if element.tag == "mo" and element.text in _BREAK_AFTER and len(line) > 1:
            yield line
            line = Element("math", attributes)
    if len(line):
        yield line
