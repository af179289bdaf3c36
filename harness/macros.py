"""A paper's LaTeX macros: read from its preamble, and written out wherever a text uses them."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

_COMMAND = r"\\(?:[A-Za-z@]+|.)"
_TOKEN = re.compile(rf"\s*({_COMMAND}|\S)", re.DOTALL)
_COMMENT = re.compile(r"(\\.)|%.*")
_DEFINITION = re.compile(
    r"\\(?P<kind>(?:new|renew|provide)command|DeclareRobustCommand|def|DeclareMathOperator"
    r"|DeclarePairedDelimiter)\s*(?P<star>\*?)\s*(\{)?\s*(?P<name>\\[A-Za-z]+|\\\d)\s*(?(3)\})"
    r"\s*(?:\[\s*(?P<count>\d)\s*\]\s*(?:\[(?P<default>[^]]*)\])?|(?P<marks>(?:#\d)*))"
)
_OPTIONAL = re.compile(r"\s*\[([^]]*)\]")
_DELIMITER_SIZE = re.compile(r"\*|\[\\[Bb]igg?\]|")
LONGEST_EXPANSION = 100_000  # characters


class MacroError(ValueError):
    pass


@dataclass(frozen=True)
class Macro:
    body: str
    arguments: int = 0
    default: str | None = None  # of the first argument, which is then optional
    is_delimiter: bool = False  # takes a size, as in \abs*{x}


def read_macros(preamble: str) -> dict[str, Macro]:
    """The definitions in a piece of LaTeX, by name with its backslash. All else is passed over."""
    text = _COMMENT.sub(lambda match: match[1] or "", preamble)
    macros, end = {}, 0
    while found := _DEFINITION.search(text, end):
        end = found.end()
        with suppress(MacroError):
            body, end = _argument(text, end)
            if found["kind"] == "DeclareMathOperator":
                macro = Macro(rf"\operatorname{found['star']}{{{body}}}")
            elif found["kind"] == "DeclarePairedDelimiter":
                right, end = _argument(text, end)
                macro = Macro(rf"\left{body} #1 \right{right}", 1, is_delimiter=True)
            else:
                count = int(found["count"] or found["marks"].count("#"))
                macro = Macro(body, count, found["default"])
            macros[found["name"]] = macro
    return macros


def expand(text: str, macros: Mapping[str, Macro]) -> str:
    """A macro that lacks an argument is left as it stands, and so is one inside its own body."""
    written, position = "", 0
    for use in re.finditer(_COMMAND, text, re.DOTALL):
        if use[0] not in macros or use.start() < position:
            continue
        try:
            arguments, end = _arguments(macros[use[0]], text, use.end())
        except MacroError:
            continue
        body = _filled(macros[use[0]].body, [expand(argument, macros) for argument in arguments])
        body = expand(body, {name: macro for name, macro in macros.items() if name != use[0]})
        written = _joined(written, text[position : use.start()])
        # x^\R must raise all of the macro's body.
        written = _joined(written, f"{{{body}}}" if written.endswith(("^", "_")) else body)
        position = end
        if len(written) > LONGEST_EXPANSION:
            raise MacroError(f"{use[0]} makes a text of over {LONGEST_EXPANSION:,} characters")
    return _joined(written, text[position:])


def _filled(body: str, arguments: list[str]) -> str:
    values = {f"#{number}": argument for number, argument in enumerate(arguments, 1)}
    filled = ""
    for piece in re.split(r"(#\d)", body):
        filled = _joined(filled, values.get(piece, piece))
    return filled


def _joined(left: str, right: str) -> str:
    r"""With a space where `\le` and `x` would become `\lex`."""
    would_merge = right[:1].isalpha() and re.search(r"\\[A-Za-z]+\Z", left[-80:])
    return f"{left} {right}" if would_merge else left + right


def _arguments(macro: Macro, text: str, position: int) -> tuple[list[str], int]:
    arguments = []
    if macro.is_delimiter and (size := _DELIMITER_SIZE.match(text, position)):
        position = size.end()
    if macro.default is not None:
        given = _OPTIONAL.match(text, position)
        arguments.append(given[1] if given else macro.default)
        position = given.end() if given else position
    while len(arguments) < macro.arguments:
        argument, position = _argument(text, position)
        arguments.append(argument)
    return arguments, position


def _argument(text: str, position: int) -> tuple[str, int]:
    """The next token, or the inside of the next braces, and where it ends."""
    depth, start = 0, None
    for token in _TOKEN.finditer(text, position):
        if start is None and token[1] in ("}", "$"):
            break
        if start is None and token[1] != "{":
            return token[1], token.end()
        start = start or token.end()
        depth += {"{": 1, "}": -1}.get(token[1], 0)
        if not depth:
            return text[start : token.start(1)], token.end()
    raise MacroError("an argument is missing")
