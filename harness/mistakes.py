"""Mistakes in a claim, told with the author's own file and line."""

import io
import linecache
import traceback
from pathlib import Path

_OUR_FOLDERS = tuple(str(Path(__file__).parent / name) for name in ("checks", "domains", "runner"))


class ClaimError(ValueError):
    """A claim is written wrongly, whatever the truth of its mathematics."""


def remember_source(name: str, text: str) -> None:
    """Tracebacks, mutants and runs on balls read code's text by its name, which may be no file's."""
    linecache.cache[name] = len(text), None, io.StringIO(text).readlines(), name


def explain(error: BaseException, path: str = "", fallback: str = "") -> str:
    """The error, led by the last line of `path` that it passed through, or else of any file."""
    text = str(error) if isinstance(error, ClaimError) else f"{type(error).__name__}: {error}"
    if isinstance(error, SyntaxError) and error.filename:
        return f"{error.filename}:{error.lineno}: SyntaxError: {error.msg}"
    frames = traceback.extract_tb(error.__traceback__)
    if not path:
        return f"{Path(frames[-1].filename).name}:{frames[-1].lineno}: {text}" if frames else text
    own = [frame for frame in frames if frame.filename == path]
    where = f"{path}:{own[-1].lineno}" if own else fallback or path
    if own and own[-1] is not frames[-1] and not frames[-1].filename.startswith(_OUR_FOLDERS):
        text += f"\nraised at {frames[-1].filename}:{frames[-1].lineno}"
    return f"{where}: {text.removesuffix(': ')}"
