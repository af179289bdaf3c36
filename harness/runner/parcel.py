"""Jobs together with the files that they need, and the program that runs them elsewhere."""

import json
import os
import pickle
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from pathlib import Path
from typing import Any

from harness.profiles import Progress
from harness.results import write_atomically
from harness.runner.host import Job, Watch
from harness.runner.isolation import TRUSTED, run_jobs, stop_server
from harness.runner.sources import Source, imported_names


@dataclass(frozen=True)
class Parcel:
    jobs: Sequence[Job]
    files: dict[Path, bytes]  # by absolute path on the client
    working_folder: Path


def pack(jobs: Sequence[Job]) -> Parcel:
    """Only the claim files and the local modules that they import leave this machine."""
    needed = {path for source in {job.source for job in jobs} for path in local_modules(source)}
    return Parcel(jobs, {path: path.read_bytes() for path in needed}, Path.cwd())


def local_modules(source: Source) -> set[Path]:
    folders = source.import_folders()
    found, unread = set(), [source.path]
    while unread:
        path = unread.pop()
        if path not in found and path.is_file():
            found.add(path)
            unread.append(path.with_name("__init__.py"))
            for module, name in imported_names(path):
                unread += _candidates(module, name, path, folders)
    return found


def _candidates(module: str, name: str, importer: Path, folders: list[Path]) -> Iterator[Path]:
    if module.partition(".")[0] in TRUSTED:
        return
    level = len(module) - len(module.lstrip("."))
    parts = [part for part in (*module.split("."), name) if part]
    for folder in importer.parents[level - 1 : level] if level else folders:
        for length in range(1, len(parts) + 1):
            stem = folder.joinpath(*parts[:length])
            yield from (stem.with_suffix(".py"), stem / "__init__.py")


def _unpack(parcel: Parcel, root: Path) -> list[Job]:
    """Lay the files out under `root` as they lie on the client, so that imports work alike."""

    def moved(path: Path) -> Path:
        return root / "files" / path.relative_to(path.anchor)

    for path, content in parcel.files.items():
        moved(path).parent.mkdir(parents=True, exist_ok=True)
        moved(path).write_bytes(content)
    moved(parcel.working_folder).mkdir(parents=True, exist_ok=True)
    os.chdir(moved(parcel.working_folder))
    return [replace(j, source=replace(j.source, path=moved(j.source.path))) for j in parcel.jobs]


def _stop_with_worker() -> None:
    os.read(sys.stdin.fileno(), 1)  # returns when the worker closes the pipe, or dies
    stop_server()
    os.kill(os.getpid(), signal.SIGKILL)


def taken_progress(root: Path) -> list[Any] | None:
    """The place of the running job and the fields of its progress, if there is news."""
    try:
        return list(json.loads((root / "progress").replace(root / "taken").read_bytes()))
    except FileNotFoundError:
        return None


def main(root: Path) -> None:
    jobs = _unpack(pickle.load(sys.stdin.buffer), root)
    threading.Thread(target=_stop_with_worker, daemon=True).start()

    def leave(job: Job, progress: Progress) -> None:
        write_atomically(root / "progress", json.dumps([jobs.index(job), *astuple(progress)]))

    replies = dict(run_jobs(jobs, Watch(on_progress=leave), workers=1))
    stop_server()
    (root / "replies").write_bytes(pickle.dumps([replies[job] for job in jobs]))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
