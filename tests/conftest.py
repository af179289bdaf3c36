import contextlib
import json
import os
import subprocess
import sys
import textwrap
import time
from pathlib import Path

# Before numpy loads: parallel test workers and BLAS threads would oversubscribe the cores.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import psutil
import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=25,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def project(tmp_path):
    """A user's folder, in which `harness` runs as a real command."""
    return Project(tmp_path)


class Project:
    HEADER = "import os, sys, time\nfrom harness import *\n"

    def __init__(self, folder):
        self.folder = folder

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text), encoding="utf-8")
        return path

    def claim(self, name, body, id=None):
        """A claim file whose `claim` is named after it."""
        start = f"{self.HEADER}claim = Claim({id or Path(name).stem!r}, 'A statement.')\n"
        return self.write(name, start + textwrap.dedent(body).lstrip("\n"))

    def start(self, *arguments, flags=(), **environment):
        return subprocess.Popen(
            [sys.executable, "-P", *flags, "-m", "harness", *map(str, arguments)],
            cwd=self.folder,
            env=os.environ | environment,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )

    def run(self, *arguments, **options):
        """The exit status and all that was printed."""
        process = self.start(*arguments, **options)
        output, _ = process.communicate(timeout=600)
        return process.returncode, output

    def results(self, out="reports/latest"):
        """The claims of verify.json, by id."""
        run = json.loads((self.folder / out / "verify.json").read_text(encoding="utf-8"))
        return {claim["id"]: claim for claim in run["claims"]}

    def wait_for(self, pattern):
        deadline = time.monotonic() + 120
        while not (found := [p for p in self.folder.glob(pattern) if p.read_text()]):
            assert time.monotonic() < deadline, f"{pattern} never appeared"
            time.sleep(0.05)
        return found[0].read_text()

    @staticmethod
    def survivors(pids):
        """Those that still run after a moment's grace."""
        for _ in range(100):
            alive = []
            for pid in pids:
                with contextlib.suppress(psutil.NoSuchProcess):
                    if psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
                        alive.append(pid)
            if not alive:
                break
            time.sleep(0.05)
        return alive
