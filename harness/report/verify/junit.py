"""`junit.xml`: a suite for each claim and a test case for each check."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from harness.report.escaping import printable
from harness.report.verify.phrases import describe_trouble
from harness.report.verify.summary import headline
from harness.results import CheckResult, ClaimResult, Verdict, VerifyRun


def junit_xml(run: VerifyRun) -> str:
    """Nothing is marked `skipped`, which CI servers show as green."""
    root = Element("testsuites", name="harness verify", time=f"{run.seconds:.3f}")
    root.extend([_suite(claim) for claim in run.claims])
    summary = headline(run)
    if run.incomplete or summary.state == "incomplete":
        message = "\n".join(summary.notes) or summary.sentence
        lack = CheckResult(name="run is complete", verdict=Verdict.ERROR, message=message)
        root.append(_suite(ClaimResult(id="harness", verdict=Verdict.ERROR, checks=[lack])))
    _count(root)
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{printable(tostring(root, "unicode"))}\n'


def _suite(claim: ClaimResult) -> Element:
    seconds = sum(check.seconds for check in claim.checks)
    suite = Element("testsuite", name=claim.id, time=f"{seconds:.3f}")
    nothing = CheckResult(name="has checks", verdict=claim.verdict, message="no check was run")
    for check in claim.checks or [nothing]:
        case = SubElement(
            suite, "testcase", classname=claim.id, name=check.name, time=f"{check.seconds:.3f}"
        )
        if check.verdict is not Verdict.PASS:
            trouble = describe_trouble(check)
            problem = SubElement(
                case,
                "error" if check.verdict is Verdict.ERROR else "failure",
                type=check.verdict.value,
                message=trouble.partition("\n")[0],
            )
            problem.text = "\n".join(filter(None, [trouble, check.location, claim.rerun]))
    _count(suite)
    return suite


def _count(element: Element) -> None:
    for attribute, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
        element.set(attribute, str(sum(1 for _ in element.iter(tag))))
