"""Which ids in `uses` belong to no claim."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from harness.runner.discovery import Found
from harness.runner.sources import bundled_sources, python_files

# The group is empty if the id is not a plain string.
_CLAIM = re.compile(r"""\bClaim\(\s*(?:id\s*=\s*)?(?:["']([^"'\\]+)["']\s*[,)])?""")


def unknown_ids(claims: Sequence[Found], is_selection: bool) -> set[str]:
    """A selection may use claims that were not run, so the files around it are read for ids."""
    unknown = {id for found in claims for id in found.outline.uses}
    unknown -= {found.outline.id for found in claims}
    if unknown:
        unknown -= bundled_sources().keys()
    if unknown and is_selection:
        folders = {found.source.path.parent for found in claims}
        for path in {path for folder in folders for path in _files_around(folder)}:
            with suppress(OSError):
                ids = set(_CLAIM.findall(path.read_text("utf-8", "replace")))
                unknown = set() if "" in ids else unknown - ids  # a computed id could be any
    return unknown


def _files_around(folder: Path) -> Iterable[Path]:
    """For claims/section_2, all of claims/. Never the whole of the working folder, or more."""
    if Path.cwd() in folder.parents:
        return python_files(Path(folder.relative_to(Path.cwd()).parts[0]))
    return folder.glob("*.py")
