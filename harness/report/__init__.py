"""Result records as files that people and CI servers read."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from harness.report.folder import BENCH_FILES, VERIFY_FILES, refuse_foreign, write_own
from harness.results import BenchRun, ResultFileError, VerifyRun, encode_results, read_results


def write_reports(
    out: Path, verify: VerifyRun | None = None, bench: BenchRun | None = None
) -> list[Path]:
    """Write the runs into the folder `out`, and return the paths.

    The JSON files come first, so that no fault in rendering can lose a result.
    """
    page_is_taken = bool(verify) or (out / "verify.json").exists()
    runs = (("verify.json", verify), ("bench.json", bench))
    results = ((name, encode_results(run)) for name, run in runs if run)
    return write_own(out, chain(results, _reports(verify, bench, page_is_taken)))


@contextmanager
def superseding(
    out: Path, kind: Literal["verify", "bench"], undone_by: type[Exception]
) -> Iterator[None]:
    """Around a run. Until it writes its own reports, the old ones say that they are out of date.

    The old results stay in their JSON file. A run that was refused leaves everything as it was.
    """
    has_page = kind == "verify" or not (out / "verify.json").exists()
    names = dict.fromkeys(
        [*(VERIFY_FILES if kind == "verify" else BENCH_FILES), *["report.html"] * has_page]
    )
    refuse_foreign(out / name for name in names)
    old = {name: (out / name).read_text("utf-8") for name in names if (out / name).exists()}
    if old:
        write_own(
            out, ((name, text) for name, text in _outdated(out, kind, has_page) if name in old)
        )
    try:
        yield
    except undone_by:
        write_own(out, old.items())
        raise


def _outdated(out: Path, kind: str, has_page: bool) -> Iterator[tuple[str, str]]:
    note = "a later run has started in this folder, and has not finished"
    with suppress(ResultFileError):
        run = read_results(out / f"{kind}.json")
        field = "incomplete" if isinstance(run, VerifyRun) else "failures"
        notes = list(dict.fromkeys([*getattr(run, field), note]))
        yield f"{kind}.json", encode_results(replace(run, **{field: notes}))
    if kind == "verify":
        yield from _reports(VerifyRun(seed=0, claims=[], incomplete=[note]), None, True)
    else:
        yield from _reports(None, BenchRun(rows=[], failures=[note]), not has_page)


def write_markdown(
    out: Path, verify: VerifyRun | None = None, bench: BenchRun | None = None
) -> list[Path]:
    """Write only `verification.md` and `benchmarks.md` with their plots, to be committed."""
    from harness.report.bench.markdown import benchmark_files
    from harness.report.bench.plots import bench_plots
    from harness.report.verify.markdown import verification_files

    files = verification_files(verify) if verify else {}
    files |= benchmark_files(bench, bench_plots(bench)) if bench else {}
    return write_own(out, files.items())


def _reports(
    verify: VerifyRun | None, bench: BenchRun | None, page_is_taken: bool
) -> Iterator[tuple[str, str]]:
    from harness.report.page import html_page
    from harness.report.verify.junit import junit_xml
    from harness.report.verify.markdown import verification_markdown

    plots = []
    if verify:
        yield "junit.xml", junit_xml(verify)
        yield "report.md", verification_markdown(verify)
    if bench:
        from harness.report.bench.markdown import benchmark_files
        from harness.report.bench.plots import bench_plots

        plots = bench_plots(bench)
        yield from benchmark_files(bench, plots).items()
        yield "bench.html", html_page(None, bench, plots)
    if verify or (bench and not page_is_taken):
        yield "report.html", html_page(verify, bench, plots)
