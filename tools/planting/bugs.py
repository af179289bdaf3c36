"""The sampling frame: every one-step change to a formula of the mathematics."""

import ast
import copy
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MATHEMATICS = ("gaussian", "lad", "llp", "regression", "sq")
# Patterns under harness/. Their own tests cover these modules; no theorem speaks of them.
LEFT_OUT = {
    "a search, whose result is checked afterwards": r"""
        lad/(?!certificate) | gaussian/approximation/solver/
        | llp/(?!bags|halfspace|hardness|paper/(algorithm|expectation|monochromatic|rounding|sdp))""",
    "numerics that adapt to a precision, or that choose coordinates": r"""
        gaussian/approximation/(model/|local_series) | gaussian/expansion/quadrature
        | sq/rationals | regression/(?!estimators|least_squares|losses|threshold)""",
    "the making of examples, where other examples would serve as well": r"llp/instances",
    "the reading of input": r".*/(arguments|callables|expressions|inputs|rows)\.py",
}
# A formula that has one of these names, or a number this small, sets an effort or a precision.
_EFFORT = re.compile(r".*(bits|digits|budget|prec|precision|steps)")
_TUNING = re.compile(rf"_?[A-Z][A-Z_]{{2,}}|{_EFFORT.pattern}")
_SMALL = 1e-3
_VALIDATOR = re.compile(r"_?check_.*|whole_number|finite_array")

_OPERATORS: dict[type, type] = {
    ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult,
    ast.FloorDiv: ast.Mult, ast.Mod: ast.FloorDiv, ast.Pow: ast.Mult,
    ast.Lt: ast.Gt, ast.LtE: ast.GtE, ast.Gt: ast.Lt, ast.GtE: ast.LtE,
    ast.Eq: ast.NotEq, ast.NotEq: ast.Eq,
}  # fmt: skip
_OPPOSITES = {"min": "max", "argmin": "argmax", "minimum": "maximum", "floor": "ceil", "sin": "cos"}
_OPPOSITES |= {second: first for first, second in _OPPOSITES.items()}
_FORMULAS = ast.BinOp, ast.UnaryOp, ast.Compare, ast.AugAssign


@dataclass(frozen=True)
class Bug:
    path: Path
    line: int
    right: str
    wrong: str
    source: str  # of the whole module, with the bug

    def __str__(self) -> str:
        return f"{self.path.relative_to(ROOT)}:{self.line}: {self.right}  ->  {self.wrong}"


def modules() -> list[Path]:
    package = ROOT / "harness"
    return [
        path
        for part in MATHEMATICS
        for path in sorted((package / part).rglob("*.py"))
        if not any(
            re.match(pattern, path.relative_to(package).as_posix(), re.VERBOSE)
            for pattern in LEFT_OUT.values()
        )
    ]


def bugs_in(path: Path) -> Iterator[Bug]:
    text = path.read_text("utf-8")
    lines = text.encode().splitlines(keepends=True)  # the parser counts columns in bytes
    for node in _sites(ast.parse(text)):
        # Only in the statistical-query model is a tolerance part of the mathematics.
        if (
            isinstance(node, _FORMULAS)
            and "tolerance" in ast.unparse(node)
            and path.parent.name != "sq"
        ):
            continue
        before = b"".join(lines[: node.lineno - 1]) + lines[node.lineno - 1][: node.col_offset]
        after = b"".join(lines[node.end_lineno - 1 :])[node.end_col_offset :]  # type: ignore[operator]
        for changed in _changes(node):
            wrong = ast.unparse(changed)
            planted = f"({wrong})" if isinstance(node, ast.expr) else wrong
            source = before.decode() + planted + after.decode()
            yield Bug(path, node.lineno, ast.unparse(node), wrong, source)


def _sites(node: ast.AST, in_body: bool = False) -> Iterator[ast.expr | ast.AugAssign]:
    """The parts of functions' bodies, without guards, annotations and formulas for tuning."""
    if isinstance(node, ast.FunctionDef):
        for statement in node.body:
            yield from _sites(statement, True)
    elif not (_is_guard(node) or (isinstance(node, _FORMULAS) and _is_tuning(node))):
        if in_body and isinstance(node, ast.expr | ast.AugAssign):
            yield node
        for child in ast.iter_child_nodes(node):
            if child is not getattr(node, "annotation", None):
                yield from _sites(child, in_body)


def _is_guard(node: ast.AST) -> bool:
    """A refusal of bad input, or a decision to work harder."""
    if isinstance(node, ast.If):
        is_effort = any(_EFFORT.fullmatch(_name(part)) for part in ast.walk(node.test))
        return (is_effort or isinstance(node.body[-1], ast.Raise)) and not node.orelse
    if isinstance(node, ast.Call):
        return bool(_VALIDATOR.fullmatch(_name(node.func)) or _TUNING.fullmatch(_name(node.func)))
    return isinstance(node, ast.Raise | ast.Assert | ast.JoinedStr)


def _is_tuning(formula: ast.AST) -> bool:
    return any(
        _TUNING.fullmatch(_name(part)) or (_is_number(part) and 0 < part.value < _SMALL)  # type: ignore[attr-defined]
        for part in ast.walk(formula)
    )


def _changes(node: ast.expr | ast.AugAssign) -> Iterator[ast.AST]:
    """Another operator or function, no minus sign, or an operand n + 1 (2x for a float x)."""
    if isinstance(node, ast.BinOp | ast.AugAssign) and type(node.op) in _OPERATORS:
        yield _with(node, op=_OPERATORS[type(node.op)]())
    if isinstance(node, ast.BinOp):
        for side in ("left", "right"):
            if _is_number(operand := getattr(node, side)):
                n = operand.value
                yield _with(node, **{side: ast.Constant(2 * n if n % 1 else n + 1)})
    if isinstance(node, ast.Compare) and type(node.ops[0]) in _OPERATORS:
        yield _with(node, ops=[_OPERATORS[type(node.ops[0])](), *node.ops[1:]])
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        if not _is_number(node.operand):  # a literal −1 is mostly an index or an axis
            yield node.operand
    elif isinstance(node, ast.Call) and (opposite := _OPPOSITES.get(_name(node.func))):
        field = "id" if isinstance(node.func, ast.Name) else "attr"
        yield _with(node, func=_with(node.func, **{field: opposite}))


def _with(node: ast.AST, **fields: object) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _name(node: ast.AST) -> str:
    return getattr(node, "id", None) or getattr(node, "attr", "")


def _is_number(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and type(node.value) in (int, float)
