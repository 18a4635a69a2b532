"""The report as JUnit XML: a suite per area, a case per requirement."""

from itertools import groupby
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from conformance.client.redaction import one_line
from conformance.report.failure import describe
from conformance.report.model import Report, Result
from conformance.report.verdict import UNJUDGED, is_stale


def junit_xml(report: Report) -> bytes:
    root = Element("testsuites", name="clawmem-conformance", time=str(report.seconds))
    for area, results in groupby(report.requirements, key=lambda result: result.area):
        suite = SubElement(root, "testsuite", name=area)
        suite.extend([_case(result, report.rerun) for result in results])
    for element in (*root, root):
        element.set("tests", str(len(element.findall(".//testcase"))))
        for tag, total in (("failure", "failures"), ("error", "errors"), ("skipped", "skipped")):
            element.set(total, str(len(element.findall(f".//{tag}"))))
    indent(root)
    xml: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
    return xml


def _case(result: Result, rerun: str) -> Element:
    name = f"{result.id} ({result.level}): {result.text}"
    case = Element("testcase", classname=result.area, name=name, time=str(result.seconds))
    if is_stale(result):
        SubElement(case, "failure", message="it passes now: remove it from the baseline")
    if result.outcome == "passed":
        return case
    # CI turns red on a failure or an error, so only what decides the verdict may be one.
    tag = "skipped"
    if result.level == "MUST" and result.outcome in ("failed", *UNJUDGED):
        tag = "failure" if result.outcome == "failed" else "error"
    first = result.findings[0]
    detail = SubElement(case, tag, message=one_line(f"{result.outcome}: {first.summary}"))
    lines = describe(result, first, rerun).split("\n")
    detail.text = "\n".join(one_line(line, len(line)) for line in lines)  # XML bans some bytes.
    return case
