"""Result records as files that people and CI servers read."""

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
    if verify is not None:
        from harness.report.junit import junit_xml
        from harness.report.markdown import verification_markdown

        written += _write(out, {"junit.xml": junit_xml(verify)})
        written += _write(out, {"report.md": verification_markdown(verify)})
    return written


def _write(out: Path, files: dict[str, str]) -> list[Path]:
    for name, text in files.items():
        write_atomically(out / name, text)
    return [out / name for name in files]
