"""Result records as files that people and CI servers read."""

from collections.abc import Iterator
from pathlib import Path

from harness.results import BenchRun, VerifyRun, write_atomically, write_results


def write_reports(
    out: Path, verify: VerifyRun | None = None, bench: BenchRun | None = None
) -> list[Path]:
    """Write the runs into the folder `out`, and return the paths.

    The JSON files come first, so that no fault in rendering can lose a result.
    """
    written = []
    for name, run in (("verify.json", verify), ("bench.json", bench)):
        if run is not None:
            write_results(run, out / name)
            written.append(out / name)
    page_is_taken = (out / "verify.json").exists()
    return written + _write(out, _reports(verify, bench, page_is_taken))


def write_markdown(
    out: Path, verify: VerifyRun | None = None, bench: BenchRun | None = None
) -> list[Path]:
    """Write only `verification.md` and `benchmarks.md` with their plots, to be committed."""
    from harness.report.bench.markdown import benchmark_files
    from harness.report.bench.plots import bench_plots
    from harness.report.verify.markdown import verification_files

    files = verification_files(verify) if verify else {}
    files |= benchmark_files(bench, bench_plots(bench)) if bench else {}
    return _write(out, iter(files.items()))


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


def _write(out: Path, files: Iterator[tuple[str, str]]) -> list[Path]:
    written = []
    for name, text in files:
        write_atomically(out / name, text)
        written.append(out / name)
    return written
