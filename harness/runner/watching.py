"""`verify --watch`: what is known of each claim file, until it or a module of its own is saved."""

import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from harness.profiles import Effort
from harness.results import CheckResult
from harness.runner.discovery import Found, SelectionError, describe_all, selected_sources
from harness.runner.parcel import local_modules
from harness.runner.sources import Source

POLL_SECONDS = 0.1

Stamp = tuple[int, int, int] | None  # None for a file that is gone


class WatchedFiles:
    def __init__(self, selectors: Sequence[str]) -> None:
        self._selectors = selectors
        self._seen: dict[Path, Stamp] = {}
        self._modules: dict[Source, set[Path]] = {}
        self._found: dict[Source, list[Found]] = {}
        self.results: dict[Source, dict[tuple[str, str], CheckResult]] = {}

    def describe(self, sources: Sequence[Source], effort: Effort, workers: int) -> list[Found]:
        """As `describe_all`, which is asked only about the files that have changed."""
        unread = [source for source in sources if source not in self._found]
        for source in unread:
            self._modules[source], self._found[source] = local_modules(source) | {source.path}, []
            # Stamped before the run, so that a save during the run is noticed after it.
            self._seen = {path: _stamp(path) for path in self._modules[source]} | self._seen
        for found in describe_all(unread, effort, workers):
            self._found[found.source].append(found)
        return [found for source in sources for found in self._found[source]]

    def wait_for_save(self) -> None:
        """An editor saves in several steps, so this waits until two looks agree."""
        earlier = self._seen
        while (now := self._look()) == self._seen or now != earlier:
            earlier = now
            time.sleep(POLL_SECONDS)
        changed = {path for path in now if now[path] != self._seen.get(path)}
        self._seen = now
        for source, claims in list(self._found.items()):
            # A file that did not import may have lacked a module that is there now.
            is_broken = any(found.outline.id == source.name for found in claims)
            if is_broken or changed & self._modules[source]:
                del self._found[source]
                self.results.pop(source, None)

    def _look(self) -> dict[Path, Stamp]:
        paths = set(self._seen)
        with suppress(SelectionError):
            paths |= {source.path for source in selected_sources(self._selectors)}
        return {path: _stamp(path) for path in paths}


def _stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
