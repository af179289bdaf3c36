"""Python files named by path: where they are, what they import, and how one is run."""

import ast
import os
import sys
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType

from harness.mistakes import remember_source

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel holds the claims inside the package; a checkout holds them beside it.
BUNDLED = _PACKAGE / "claims" if (_PACKAGE / "claims").is_dir() else _PACKAGE.parent / "claims"


@dataclass(frozen=True)
class Source:
    path: Path  # absolute
    name: str  # as the user would type it
    bundled: bool = False

    @classmethod
    def at(cls, path: Path) -> "Source":
        absolute = path.resolve()
        if absolute.is_relative_to(BUNDLED):
            return cls(absolute, absolute.relative_to(BUNDLED.parent).as_posix(), bundled=True)
        return cls(absolute, str(path))

    def import_folders(self) -> list[Path]:
        """Its own folder, the one above its package or namespace, and the working folder."""
        top = self.path.parent
        while (top.parent / "__init__.py").is_file() and top.parent != top:
            top = top.parent
        return list(dict.fromkeys([self.path.parent, Path.cwd(), top.parent]))

    def execute(self) -> ModuleType:
        # Last on the path, so that a lemma in statistics.py cannot shadow the standard library.
        sys.path += map(str, self.import_folders())
        # A package of our own around the file allows relative imports and collides with nothing.
        package = ModuleType(f"_folder_{zlib.crc32(bytes(self.path.parent)):x}")
        package.__path__ = [str(self.path.parent)]
        module = ModuleType(f"{package.__name__}.{self.path.stem}")
        module.__file__, module.__package__ = str(self.path), package.__name__
        sys.modules.update({package.__name__: package, module.__name__: module})
        text = self.path.read_bytes()
        # optimize=0 keeps assertions under `python -O`, and with them the verdicts.
        code = compile(text, self.name, "exec", dont_inherit=True, optimize=0)
        remember_source(self.name, decode_source(text))
        exec(code, vars(module))
        return module


def python_files(folder: Path) -> Iterator[Path]:
    for root, folders, files in os.walk(folder):
        folders[:] = sorted(
            name
            for name in folders
            if not name.startswith((".", "__")) and not Path(root, name, "pyvenv.cfg").exists()
        )
        for name in sorted(files):
            if name.endswith(".py") and not name.startswith((".", "__")):
                yield Path(root, name)


def bundled_sources() -> dict[str, Source]:
    """By claim id, which is a bundled file's name with hyphens."""
    return {path.stem.replace("_", "-"): Source.at(path) for path in python_files(BUNDLED)}


def imported_names(path: Path) -> list[tuple[str, str]]:
    """(module, name) for each import in the file. Relative modules keep their leading dots."""
    try:
        tree = ast.parse(path.read_bytes())
    except (OSError, SyntaxError, ValueError):
        return []  # loading the file reports this properly
    names = []
    for node in _statements(tree):
        if isinstance(node, ast.Import):
            names += [(alias.name, "") for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names += [("." * node.level + (node.module or ""), alias.name) for alias in node.names]
    return names


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield child
            yield from _statements(child)
