"""`harness init`."""

import json
import shlex
import textwrap
from pathlib import Path
from urllib.parse import urlsplit

import click

from harness.commands import options

PACKAGE = "lemma-harness"
STARTER = Path(__file__).with_name("starter")


@click.command()
@click.argument("folder", default=".", type=click.Path(file_okay=False, path_type=Path))
def init(folder: Path) -> None:
    """Set up a paper's repository: claims/, tox.ini and a GitHub workflow. Overwrites nothing."""
    from importlib.metadata import distribution

    installed = distribution(PACKAGE)
    needed = requirement(installed.version, installed.read_text("direct_url.json"))
    section = _starter("tox.ini").replace("REQUIREMENT", needed.replace("#", r"\#"))
    _create(folder / "claims/example.py", _starter("example.py"))
    is_new = _create(folder / "tox.ini", f"[tox]\nenv_list = claims\n\n{section}")
    _create(folder / ".github/workflows/claims.yml", _starter("claims.yml"))

    with options.writing(folder):
        lacks_section = b"[testenv:claims]" not in (folder / "tox.ini").read_bytes()
    if lacks_section:
        click.echo("\nThe workflow runs `tox -e claims`, so add this to tox.ini:\n")
        click.echo(textwrap.indent(section.rstrip(), "    "))
    if (is_new or lacks_section) and "file://" in needed:
        click.echo(
            f"\ntox installs {PACKAGE} from a path on this machine, which GitHub cannot reach.\n"
            f"Before you push, set `deps` in tox.ini to `{PACKAGE} @ git+URL` with its repository's URL."
        )
    move = f"cd {shlex.quote(str(folder))} && " * (folder != Path())
    click.echo(f"\nRun the example with: {move}harness verify claims")


def requirement(version: str, direct_url: str | None) -> str:
    """For this very package from where it was installed, as the installer recorded it (PEP 610).

    The bare name could fetch another's package from an index. A URL loses any secret in it, since
    the file that holds it gets committed.
    """
    if not direct_url:
        return f"{PACKAGE}=={version}"
    origin = json.loads(direct_url)
    parts = urlsplit(origin["url"])
    user, _, host = parts.netloc.rpartition("@")
    url = parts._replace(netloc=parts.netloc if user == "git" else host, query="").geturl()
    if control := origin.get("vcs_info"):
        url = f"{control['vcs']}+{url}@{control['commit_id']}"
    inside = f"#subdirectory={origin['subdirectory']}" if "subdirectory" in origin else ""
    return f"{PACKAGE} @ {url}{inside}"


def _starter(name: str) -> str:
    return (STARTER / f"{name}.txt").read_text("utf-8")


def _create(path: Path, text: str) -> bool:
    with options.writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with path.open("x", encoding="utf-8") as file:
                file.write(text)
        except FileExistsError:
            click.echo(f"Kept {path}, which exists already")
            return False
    click.echo(f"Wrote {path}")
    return True
