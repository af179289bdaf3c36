"""Turns the selectors on a command line into outlines of claims."""

import difflib
import fnmatch
import glob
import os
import zlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from harness.profiles import Effort
from harness.results import CheckResult, ClaimResult, Verdict
from harness.runner.host import Job, Needs
from harness.runner.isolation import run_jobs
from harness.runner.sources import BUNDLED, Source, bundled_sources, python_files


class SelectionError(ValueError):
    """A selector matches nothing."""


@dataclass(frozen=True)
class Found:
    source: Source
    outline: ClaimResult
    # Of each check that can run. The outline is the last word on the rest.
    needs: Mapping[str, Needs]
    text_digest: int  # so that shards of different versions of a file never merge


Describe = Callable[[Sequence[Source], Effort, int], list[Found]]


def discover(
    selectors: Sequence[str], effort: Effort, workers: int, describe: Describe | None = None
) -> list[Found]:
    """Every claim that any selector names: an id, a glob, a path, or PATH::ID."""
    wanted, unmatched = _wanted(selectors)
    everything = (describe or describe_all)(list(wanted), effort, workers)
    ids = [found.outline.id for found in everything if found.outline.id != found.source.name]
    for pattern in unmatched:
        if not _matching(ids, pattern) and len(ids) == len(everything):
            raise SelectionError(
                _unknown(pattern, ids if "::" in "".join(selectors) else [*ids, *bundled_sources()])
            )
    chosen = [
        found
        for found in everything
        if found.outline.id == found.source.name
        or any(_matching([found.outline.id], pattern) for pattern in wanted[found.source])
    ]
    if not chosen:
        raise SelectionError(f"no claim is defined in {', '.join(selectors)}")
    return _flag_duplicates(chosen)


def selected_sources(selectors: Sequence[str]) -> list[Source]:
    return list(_wanted(selectors)[0])


def is_selection(selectors: Sequence[str]) -> bool:
    """Whether they pick among a project's claims. The working folder, or one in it, is a whole."""
    paths = [Path(selector).resolve() for selector in selectors]
    return not all(path.is_dir() and Path.cwd() in (path, path.parent) for path in paths)


def _wanted(selectors: Sequence[str]) -> tuple[dict[Source, list[str]], list[str]]:
    """The patterns on the ids in each file, and those that have yet to match an id."""
    wanted: dict[Source, list[str]] = {}
    unmatched: list[str] = []
    bundled = bundled_sources()
    for selector in selectors or ["*"]:
        place, _, pattern = selector.partition("::")
        if paths := _paths(place):
            sources = [Source.at(path) for path in paths]
        else:
            sources = [bundled[id] for id in _matching(list(bundled), selector)]
        if pattern or not sources:
            unmatched.append(pattern or selector)
        known = {source.path: source for source in wanted}  # one file may be spelled in two ways
        for source in sources:
            wanted.setdefault(known.get(source.path, source), []).append(pattern or "*")
    return wanted, unmatched


def _matching(ids: list[str], pattern: str) -> list[str]:
    return [id for id in ids if id == pattern or fnmatch.fnmatchcase(id, pattern)]


def _paths(selector: str) -> list[Path]:
    """The Python files that a selector names; none if it is an id."""
    looks_like_path = selector.endswith(".py") or "/" in selector
    if not selector or not (looks_like_path or Path(selector).is_dir()):
        return []
    matches = [selector] if Path(selector).exists() else glob.glob(selector, recursive=True)
    if not matches:
        raise SelectionError(f"no such file or folder: {selector}")
    files = [
        file
        for path in sorted(map(Path, matches))
        for file in (python_files(path) if path.is_dir() else [path])
        if file.suffix == ".py"
    ]
    if not files:
        raise SelectionError(f"no Python file is in {selector}")
    return files


def _unknown(selector: str, ids: list[str]) -> str:
    spelled = selector.lower().replace("_", "-").strip("*")
    containing = [id for id in ids if spelled and spelled in id]
    nearest = difflib.get_close_matches(spelled, containing or ids, n=1, cutoff=0)
    suggestion = f" Did you mean {nearest[0]!r}?" if nearest else ""
    return (
        f"no claim matches {selector!r}.{suggestion} "
        "`harness list` shows the bundled ids; name your own claims by path."
    )


def describe_all(sources: Sequence[Source], effort: Effort, workers: int) -> list[Found]:
    """A file that does not import stands as one claim in error, named after the file."""
    jobs = [Job(source, "describe", (effort,), effort.seconds()) for source in sources]
    with closing(run_jobs(jobs, workers=workers)) as stream:
        replies = dict(stream)
    found = []
    for job in jobs:
        source, reply = job.source, replies[job]
        described = reply.lost or reply.value
        if isinstance(described, str):
            described = [(_broken(source.name, source, described), {})]
        path = source.path.relative_to(BUNDLED).as_posix() if source.bundled else source.name
        digest = zlib.crc32(source.path.read_bytes()) if os.access(source.path, os.R_OK) else 0
        for outline, needs in described:
            outline = replace(outline, path=path, bundled=source.bundled)
            found.append(Found(source, outline, needs, digest))
    return found


def _broken(id: str, source: Source, message: str) -> ClaimResult:
    check = CheckResult(
        name="import", verdict=Verdict.ERROR, kind="import", message=message, location=source.name
    )
    return ClaimResult(id=id, verdict=Verdict.ERROR, checks=[check])


def _flag_duplicates(claims: list[Found]) -> list[Found]:
    """The first claim with an id runs, and gains an error for each later one."""
    first: dict[str, Found] = {}
    for found in claims:
        id = found.outline.id
        if id not in first:
            first[id] = found
            continue
        kept = first[id]
        clash = CheckResult(
            name=f"duplicate in {found.source.name}",
            verdict=Verdict.ERROR,
            kind="import",
            message=f"duplicate id {id!r}, in {kept.source.name} and in {found.source.name}",
            location=found.source.name,
        )
        outline = replace(kept.outline, checks=[*kept.outline.checks, clash])
        first[id] = Found(kept.source, outline, kept.needs, kept.text_digest)
    return list(first.values())
