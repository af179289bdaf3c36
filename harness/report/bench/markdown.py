"""A benchmark run in Markdown, with its plots as files beside it."""

import re
from collections.abc import Iterator, Mapping, Sequence

from harness.report.bench.tables import (
    COLUMNS,
    LEGEND,
    TARGET_COLUMNS,
    bench_headline,
    by_suite_and_problem,
    caption,
    describe_method,
    row_cells,
    suite_opening,
    target_cells,
)
from harness.report.escaping import markdown_table
from harness.report.escaping import markdown_text as text
from harness.report.page import Plot
from harness.report.verify.markdown import environment_section
from harness.results import BenchRow, BenchRun


def benchmark_files(run: BenchRun, plots: Sequence[Plot]) -> dict[str, str]:
    """The contents of `benchmarks.md` and of its plots, by relative path."""
    paths: dict[str, Plot] = {}
    for plot in plots:
        stem = "-".join(re.findall("[a-z0-9]+", f"{plot.suite} {plot.title}".lower()))[:100]
        path = f"plots/{stem}.svg"
        paths[f"plots/{stem}-{len(paths)}.svg" if path in paths else path] = plot
    page = "\n\n".join(filter(None, _paragraphs(run, paths))) + "\n"
    return {"benchmarks.md": page} | {path: plot.svg for path, plot in paths.items()}


def _paragraphs(run: BenchRun, plots: Mapping[str, Plot]) -> Iterator[str]:
    summary = bench_headline(run)
    yield f"# {summary.title}"
    yield f"**{summary.sentence}.** {text(describe_method(run))}"
    yield from (f"> {text(note)}" for note in summary.notes)
    yield LEGEND
    if run.targets:
        yield "## Targets"
        yield markdown_table(
            TARGET_COLUMNS, [[*map(text, target_cells(t, run))] for t in run.targets]
        )
    for suite, problems in by_suite_and_problem(run).items():
        yield f"## {text(suite)}"
        yield from (f"> {text(paragraph)}" for paragraph in suite_opening(run, suite))
        yield from map(text, run.suites.get(suite, "").split("\n\n"))
        yield "\n".join(
            f"![{text(plot.title)}]({path})" for path, plot in plots.items() if plot.suite == suite
        )
        for problem, rows in problems.items():
            yield f"### {text(problem)}"
            yield text(caption(rows))
            yield _table(rows)
    yield from environment_section(run)


def _table(rows: Sequence[BenchRow]) -> str:
    """Without the columns that are empty."""
    cells = [[text(cell) for cell in row_cells(row, rows)] for row in rows]
    filled = [index for index in range(len(COLUMNS)) if any(line[index] for line in cells)]
    return markdown_table(
        [COLUMNS[i] for i in filled], ([line[i] for i in filled] for line in cells)
    )
