"""A copy of a function with pieces of its text replaced, which is what a mutant's edits give.

The whole file is compiled again, and not run, so each name keeps the scope that it had.
"""

import ast
import io
import itertools
import linecache
import tokenize
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import update_wrapper
from tokenize import TokenInfo
from types import CellType, CodeType, FunctionType
from typing import Any

from harness.mistakes import ClaimError, remember_source

_LAYOUT = (tokenize.NL, tokenize.NEWLINE, tokenize.INDENT, tokenize.DEDENT, tokenize.ENDMARKER)


def edited(function: Callable[..., Any], edits: Mapping[str, str]) -> Callable[..., Any]:
    """`function` with each piece replaced, wherever its body has it as whole tokens."""
    if not isinstance(function, FunctionType):
        raise ClaimError(f"an edit needs a plain function, not {function!r}")
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
    if inner := getattr(function, "__wrapped__", None):
        holders = [name for name, cell in cells.items() if cell == CellType(inner)]
        if not holders:
            raise ClaimError("a decorator hides the function from the edit")
        inner = edited(inner, edits)
        copy = _copy(function, function.__code__, cells | dict.fromkeys(holders, CellType(inner)))
        return update_wrapper(copy, inner)
    code = _edited_code(function, edits)
    if unseen := set(code.co_freevars) - cells.keys():
        raise ClaimError(
            f"the edit uses {min(unseen)!r} from the enclosing function, and the check does not"
        )
    return _copy(function, code, cells)


def _copy(function: FunctionType, code: CodeType, cells: Mapping[str, CellType]) -> FunctionType:
    closure = tuple(cells[name] for name in code.co_freevars)
    copy = FunctionType(code, function.__globals__, None, function.__defaults__, closure)
    copy.__kwdefaults__ = function.__kwdefaults__
    return copy


def _edited_code(function: FunctionType, edits: Mapping[str, str]) -> CodeType:
    code = function.__code__
    lines = linecache.getlines(code.co_filename, function.__globals__)
    text = _replaced(lines, _body(lines, code), edits)
    # Tracebacks and the run on balls read the text that the code names, so it needs its own name.
    name = f"{code.co_filename} (edit {zlib.crc32(text.encode()):08x})"
    try:
        module = compile(text, name, "exec", dont_inherit=True)
    except SyntaxError as error:
        shown = " ".join((error.text or "").split())
        raise ClaimError(f"the edited check does not compile: {error.msg} in {shown!r}") from None
    remember_source(name, text)
    place = code.co_name, code.co_firstlineno
    return next(each for each in _nested(module) if (each.co_name, each.co_firstlineno) == place)


def _nested(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _nested(constant)


def _body(lines: list[str], code: CodeType) -> list[TokenInfo]:
    """The tokens of the function's statements, without its docstring."""
    for node in ast.walk(ast.parse("".join(lines))):
        if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
            first, last = (node.decorator_list or (node,))[0].lineno, node.end_lineno
            statements = node.body[ast.get_docstring(node) is not None :]
            if first == code.co_firstlineno and statements:
                row, bytes_before = statements[0].lineno, statements[0].col_offset
                start = row, len(lines[row - 1].encode()[:bytes_before].decode())
                return [token for token in _tokens("".join(lines[:last])) if token.start >= start]
    raise ClaimError("an edit needs the text of a `def`, in a file or in a notebook's cell")


def _tokens(text: str) -> list[TokenInfo]:
    """Without layout, comments, and the comma that a formatter leaves before a closing bracket."""
    found: list[TokenInfo] = []
    with suppress(tokenize.TokenError, IndentationError):  # a piece need not close its brackets
        for token in tokenize.generate_tokens(io.StringIO(text).readline):
            is_wrapped = found and found[-1].string == "," and found[-1].end[0] < token.start[0]
            if is_wrapped and token.string in (")", "]", "}"):
                found.pop()
            if token.type not in (*_LAYOUT, tokenize.COMMENT):
                found.append(token)
    return found


def _words(tokens: list[TokenInfo]) -> list[str]:
    return [token.string.replace("'", '"') for token in tokens]


def _matches(
    body: list[TokenInfo], pieces: list[str]
) -> Iterator[tuple[str, TokenInfo, TokenInfo]]:
    """Each occurrence with its first and last token, from the left. The longest piece wins."""
    words, wanted = _words(body), {piece: _words(_tokens(piece.strip())) for piece in pieces}
    free = 0
    longest_first = sorted(pieces, key=lambda piece: -len(wanted[piece]))
    for start, piece in itertools.product(range(len(body)), longest_first):
        end = start + len(wanted[piece])
        if free <= start < end and words[start:end] == wanted[piece]:
            yield piece, body[start], body[end - 1]
            free = end


def _replaced(lines: list[str], body: list[TokenInfo], edits: Mapping[str, str]) -> str:
    matches = list(_matches(body, list(edits)))
    if missing := [piece for piece in edits if all(piece != match[0] for match in matches)]:
        raise ClaimError(f"{missing[0]!r} does not occur in the check's body, as whole tokens")
    text, offsets = "".join(lines), [0, *itertools.accumulate(map(len, lines))]
    for piece, first, last in reversed(matches):
        before = text[: offsets[first.start[0] - 1] + first.start[1]]
        after = text[offsets[last.end[0] - 1] + last.end[1] :]
        # Spaces keep the new text from fusing with its neighbours, but must not move an indent.
        gap = "" if before[-1].isspace() else " "
        text = before + gap + f"{edits[piece].strip()} {after.lstrip(' ')}".lstrip(" ")
    return text
