"""The colours of the plots that commands draw, and writing one to a file."""

from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

BLUE, ORANGE, GREEN, INK = "#0072b2", "#d55e00", "#009e73", "#222222"


def save(figure: Figure, path: Path) -> None:
    """Write the figure in the format of the suffix. An SVG is the same on every run."""
    with rc_context({"svg.hashsalt": "", "svg.fonttype": "none"}):
        figure.savefig(path, dpi=130, metadata={"Date": None} if path.suffix == ".svg" else None)
