"""TeX's spacing and alphabets, which browsers do not give to the MathML of latex2mathml."""

import unicodedata
from contextlib import suppress
from xml.etree.ElementTree import Element

_THIN = "0.167em"
_OPENING, _CLOSING = set("([{⟨⌊⌈"), set(")]}⟩⌋⌉|‖!")
_SCRIPTED = {"msub", "msup", "msubsup", "munder", "mover", "munderover"}


def polish(tree: Element) -> None:
    for parent in tree.iter():
        _spell_alphabet(parent)
        if parent.tag in ("mrow", "mstyle", "mtd"):
            for neighbours in zip([None, *parent], parent, [*parent[1:], None], strict=False):
                _space(*neighbours)
        if parent.tag == "mo" and parent.text in ("/", "|"):
            parent.attrib |= {"lspace": "0", "rspace": "0"}
            if "minsize" not in parent.attrib:
                parent.attrib.setdefault("stretchy", "false")


def _spell_alphabet(element: Element) -> None:
    """Chromium ignores `mathvariant`, so a bold or blackboard letter needs its own character."""
    style, letter = element.get("mathvariant", "normal").upper(), element.text or ""
    if style == "NORMAL" or len(letter) != 1:
        return
    words = unicodedata.name(letter, "").split()
    name = " ".join(word for word in words if word not in ("LATIN", "GREEK", "LETTER"))
    for prefix in ("", "MATHEMATICAL "):
        with suppress(KeyError):
            element.text = unicodedata.lookup(f"{prefix}{style} {name}")


def _nucleus(element: Element) -> Element:
    return _nucleus(element[0]) if element.tag in _SCRIPTED else element


def _space(before: Element | None, element: Element, after: Element | None) -> None:
    core, previous = _nucleus(element), None if before is None else _nucleus(before)
    text = core.text or ""
    follows_operand = previous is not None and (
        previous.text in _CLOSING or (previous.tag != "mo" and previous.text not in _OPENING)
    )
    if core.tag in ("mi", "mo") and len(text) > 1 and text.isalpha() and text != "mod":
        has_bracket = after is None or _nucleus(after).text in _OPENING
        core.tag = "mo"  # the name of a function, as in log n
        core.set("lspace", _THIN if follows_operand else "0")
        core.set("rspace", "0" if has_bracket else _THIN)
    elif text in ("−", "+", "±") and core is element:
        core.tag = "mo"
        core.set("form", "infix" if follows_operand else "prefix")
    elif text in ("⋅", "·", "×") and core is element:
        core.tag = "mo"
