"""`report.html`, one file that needs no network, and the graph of a verify run."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined

from harness.report import wording
from harness.report.bench import standing, tables
from harness.report.escaping import printable
from harness.report.typesetting import typeset
from harness.report.verify import (
    cautions,
    foundations,
    glossary,
    graph,
    ordering,
    phrases,
    pictures,
    summary,
)
from harness.results import BenchRun, ClaimResult, Verdict, VerifyRun

# Ink and background.
COLOURS = {
    Verdict.PASS: ("#17663a", "#e6f4ea"),
    Verdict.UNDECIDED: ("#1d559c", "#e4eefb"),
    Verdict.WEAK: ("#7d5200", "#fdf1cf"),
    Verdict.ERROR: ("#7a2c96", "#f4e6fa"),
    Verdict.FAIL: ("#b3201b", "#fde6e4"),
    None: ("#5c6470", "#ffffff"),
}


@dataclass(frozen=True)
class Plot:
    suite: str
    title: str
    svg: str

    @property
    def address(self) -> str:
        return "data:image/svg+xml;base64," + b64encode(self.svg.encode()).decode()


def html_page(verify: VerifyRun | None, bench: BenchRun | None, plots: Sequence[Plot] = ()) -> str:
    claims = verify.claims if verify else []
    return _render(
        "page.html",
        verify=verify,
        bench=bench,
        plots=plots,
        ids={claim.id for claim in claims},
        rests_on=foundations.foundations(claims),
        drawing=graph.lay_out(claims),
        noted=cautions.cautions(claims),
        parts=ordering.parts(claims),
        linked=True,
    )


def graph_svg(claims: Sequence[ClaimResult]) -> str:
    return _render("graph.svg", drawing=graph.lay_out(claims), linked=False)


def _render(template: str, **values: Any) -> str:
    return printable(_templates().get_template(template).render(values)) + "\n"


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("harness.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    of_verify = cautions, foundations, glossary, graph, ordering, phrases, pictures, summary
    for module in (wording, standing, tables, *of_verify):
        templates.globals[module.__name__.rpartition(".")[2]] = module
    templates.globals |= {"COLOURS": COLOURS, "MARKS": glossary.MARKS}
    templates.filters |= {"typeset": typeset, "anchor": _anchor}
    return templates


def _anchor(id: str) -> str:
    return "claim-" + quote(id, safe="", errors="backslashreplace")
