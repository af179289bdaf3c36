"""The tutorial, typed in as it is written. `…` in its output stands for any text."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

PAGE = Path(__file__).parents[1] / "docs/tutorial.md"


def test_the_tutorial_does_what_it_says(project):
    blocks = re.findall(r"```(python|console)\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)
    assert len(blocks) >= 8
    for language, text in blocks:
        if language == "python":
            project.write(text.splitlines()[0].removeprefix("# "), text)
            continue
        for exchange in text.split("$ ")[1:]:
            command, *expected = exchange.splitlines()
            done = subprocess.run(
                [sys.executable, "-P", "-m", *shlex.split(command)],
                cwd=project.folder,
                capture_output=True,
                text=True,
            )
            assert done.returncode == ("\n✗" in exchange), done.stdout + done.stderr
            for line in expected:
                pattern = ".*".join(map(re.escape, line.split("…")))
                assert re.search(f"^{pattern}$", done.stdout, re.MULTILINE), done.stdout
