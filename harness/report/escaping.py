"""Users' text stays text: in Markdown, and among the characters that XML and HTML allow."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from harness.macros import Macro, MacroError, expand

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_MARKUP = re.compile(r"[\\`*\[\]<>&|~$#@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")
_BLOCK_START = re.compile(r"^(\d+(?=[.)])|(?=[-+=]))")
# As in Pandoc, a closing dollar has no digit after it, so "$5 or $6" is not a formula.
_FORMULA = re.compile(
    r"\\\$|\\\\|\$\$(?P<display>(?:\\.|[^$\\])+)\$\$|\$((?:\\.|[^$\\])+)\$(?!\d)"
    r"|\\\[(?P<brackets>(?:\\[^][]|[^\\])+)\\\]|\\\(((?:\\[^()]|[^\\])+)\\\)",
    re.DOTALL,
)
# What papers write, and neither GitHub nor latex2mathml takes.
_PORTABLE = {
    r"\ensuremath": Macro("#1", 1),
    r"\xspace": Macro(""),
    r"\label": Macro("", 1),
    r"\nonumber": Macro(""),
    r"\mathbbm": Macro(r"\mathbb{#1}", 1),
    r"\mathds": Macro(r"\mathbb{#1}", 1),
    r"\bm": Macro(r"\boldsymbol{#1}", 1),
}
_FOR_GITHUB = {r"\operatorname": Macro(r"\mathop{\mathrm{#1}}\nolimits", 1)}


class Piece(NamedTuple):
    source: str  # as it was written
    latex: str = ""  # empty for text
    is_display: bool = False


def printable(text: str) -> str:
    """The text with control characters spelled out, as in `\\x1b`."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def split_formulas(statement: str) -> Iterator[Piece]:
    r"""The text, and the formulas in `$..$`, `\(..\)`, `$$..$$` or `\[..\]`."""
    position = 0
    for match in _FORMULA.finditer(statement):
        yield Piece(statement[position : match.start()])
        if match.lastindex:
            latex = _rewritten(match[match.lastindex], _PORTABLE)
            latex = re.sub(r"\\operatorname\s*\*", r"\\operatorname", latex)
            yield Piece(match[0], latex, is_display=bool(match.lastgroup))
        else:
            yield Piece(match[0].replace(r"\$", "$"))
        position = match.end()
    yield Piece(statement[position:])


def markdown_text(text: str) -> str:
    """One line that renders as the text itself, in a paragraph, a heading or a table."""
    return _plain_start(_escape_inline(text).strip())


def markdown_code(text: str) -> str:
    """A code span."""
    line = " ".join(printable(text).split())
    fence = _fence(line, 1)
    padding = " " if "`" in line else ""
    return f"{fence}{padding}{line}{padding}{fence}" if line else ""


def markdown_block(text: str) -> str:
    """A fenced block, which keeps the text's lines."""
    fence = _fence(text, 3)
    return f"{fence}text\n{printable(text).rstrip()}\n{fence}"


def markdown_statement(statement: str) -> str:
    """Formulas take GitHub's form $`...`$, which any other renderer shows as code."""
    pieces = (
        f"${markdown_code(_rewritten(latex, _FOR_GITHUB))}$"
        if latex.strip()
        else _escape_inline(source)
        for source, latex, _ in split_formulas(statement)
    )
    return _plain_start("".join(pieces).strip())


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A table of cells that are Markdown already. A bar would end a cell even inside code."""
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(
        "| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines
    )


def _rewritten(latex: str, macros: Mapping[str, Macro]) -> str:
    """A formula too large to rewrite must not cost the report."""
    try:
        return expand(latex, macros)
    except (MacroError, RecursionError):
        return latex


def _escape_inline(text: str) -> str:
    entities = {"|": "&#124;", "<": "&lt;", ">": "&gt;", "&": "&amp;"}
    line = re.sub(r"\s+", " ", printable(text))
    return _MARKUP.sub(lambda match: entities.get(match[0], "\\" + match[0]), line)


def _plain_start(line: str) -> str:
    """A line that would begin a list or underline a heading."""
    return _BLOCK_START.sub(r"\1\\", line)


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])
