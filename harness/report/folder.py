"""The folder of reports: we replace only our own files, and leave no old page looking current."""

import re
from collections.abc import Iterable
from pathlib import Path

from harness.results import write_atomically

VERIFY_FILES = ("verify.json", "junit.xml", "report.md", "report.html")
BENCH_FILES = ("bench.json", "benchmarks.md", "bench.html")

_SUBJECT = "(Verification|Verification of a selection|Benchmarks)"
_STATE = "(passed|not passed|incomplete|partial)"
# How each kind of file has begun in every release.
_BEGINNINGS = {
    ".json": r'\{\s*"format":\s*\d+,\s*"(seed|rows)":',
    ".xml": r'<\?xml [^>]*>\s*<testsuites name="harness verify"',
    ".md": rf"# {_SUBJECT}: {_STATE}\n\n\*\*",
    ".html": rf"\s*<!doctype html>.*<title>{_SUBJECT}: [^<]* · Lemma Harness</title>",
    ".svg": r'<svg [^>]*aria-label="Which claim rests'
    r"|<\?xml .*<cc:Work>\s*<dc:type [^>]*>\s*<dc:format>[^<]*</dc:format>\s*</cc:Work>",
}
_HEAD = 2000  # bytes


class ForeignFile(OSError):
    """A report would replace a file that the harness did not write."""


def is_foreign(path: Path) -> bool:
    if not path.exists():
        return False
    if not path.is_file():
        return True
    with path.open("rb") as file:
        head = file.read(_HEAD).decode(errors="replace").replace("\r\n", "\n")
    return bool(head) and not re.match(_BEGINNINGS[path.suffix], head, re.DOTALL)


def refuse_foreign(paths: Iterable[Path]) -> None:
    if foreign := [str(path) for path in paths if is_foreign(path)]:
        raise ForeignFile(
            f"not replacing {', '.join(foreign)}, which the harness did not write: "
            "move it away, or choose another --out"
        )


def write_own(out: Path, files: Iterable[tuple[str, str]]) -> list[Path]:
    """Each file that is not in another's place is written, before any such is reported."""
    written, skipped = [], []
    for name, text in files:
        if is_foreign(out / name):
            skipped.append(out / name)
        else:
            write_atomically(out / name, text)
            written.append(out / name)
    refuse_foreign(skipped)
    return written
