"""The report as JUnit XML: a suite per area, a case per requirement."""

from itertools import groupby
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from conformance.client.redaction import one_line
from conformance.report import clients
from conformance.report.failure import describe, message
from conformance.report.model import Report, Result
from conformance.report.verdict import UNJUDGED, is_stale


def junit_xml(report: Report) -> bytes:
    root = Element("testsuites", name="clawmem-conformance", time=str(report.seconds))
    for area, results in groupby(report.requirements, key=lambda result: result.area):
        suite = SubElement(root, "testsuite", name=area)
        suite.extend([_case(result, report) for result in results])
    table = SubElement(SubElement(root, "testsuite", name="works with"), "system-out")
    table.text = "\n".join(clients.lines(report.works_with))
    for element in (*root, root):
        element.set("tests", str(len(element.findall(".//testcase"))))
        for tag, total in (("failure", "failures"), ("error", "errors"), ("skipped", "skipped")):
            element.set(total, str(len(element.findall(f".//{tag}"))))
    indent(root)
    xml: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
    return xml


def _case(result: Result, report: Report) -> Element:
    name = f"{result.id} ({result.level}): {result.text}"
    case = Element("testcase", classname=result.area, name=name, time=str(result.seconds))
    if is_stale(result):
        SubElement(case, "failure", message="it passes now: remove it from the baseline")
    if result.outcome == "passed":
        return case
    first = result.findings[0]
    detail = SubElement(
        case, _tag(result, report), message=one_line(f"{result.outcome}: {message(first)}")
    )
    lines = describe(result, first, report.rerun).split("\n")
    detail.text = "\n".join(one_line(line, len(line)) for line in lines)  # XML bans some bytes.
    return case


def _tag(result: Result, report: Report) -> str:
    """CI turns red on a failure or an error, so only what decides the verdict may be one."""
    if report.verdict == "conforms" or result.outcome == "known-failure":
        return "skipped"
    stops = {it.fix for it in report.works_with if it.client in report.clients and not it.works}
    if result.outcome in UNJUDGED:
        return "error" if result.level == "MUST" else "skipped"
    decides = result.outcome == "failed" and (result.level == "MUST" or report.strict)
    return "failure" if decides or result.id in stops else "skipped"
