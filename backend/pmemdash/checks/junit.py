"""A check as JUnit XML. An undecided case is a failure, since a skipped one would show as green."""

import re
from collections import Counter
from xml.etree import ElementTree

from pmemdash.checks.schemas import CheckResult

_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def as_junit(result: CheckResult) -> str:
    root = ElementTree.Element("testsuites", name="pmemdash check")
    suite = ElementTree.SubElement(root, "testsuite", name=result.against or "claims")
    names: Counter[tuple[str, str]] = Counter()

    def add(group: str, name: str, tag: str, words: str, **attributes: str) -> None:
        names[group, name] += 1  # readers merge tests of one name
        name += f" ({names[group, name]})" if names[group, name] > 1 else ""
        test = ElementTree.SubElement(suite, "testcase", classname=f"pmemdash.{group}", name=name)
        ElementTree.SubElement(test, tag, attributes).text = words

    for problem in result.problems:
        add("batch", problem.code, "error", problem.message, type=problem.code, message=problem.message)
    for case in result.cases:
        group = case.metric or "batch"
        if case.verdict == "pass":
            add(group, case.name, "system-out", case.sentence)
        else:
            add(group, case.name, "failure", case.sentence, type=case.verdict, message=case.sentence)
    remarks = [f"Not in the batch: {name}" for name in result.not_in_batch]
    remarks += (f"{one.title}: {one.value} against {one.other_value}" for one in result.environment)
    remarks += (f"{one.severity} {one.code}: {one.message}" for one in result.findings)
    ElementTree.SubElement(suite, "system-out").text = "\n".join((result.sentence, *remarks))

    counts = {"tests": "testcase", "failures": "testcase/failure", "errors": "testcase/error"}
    for element in (root, suite):
        element.attrib |= {name: str(len(suite.findall(path))) for name, path in counts.items()}
    ElementTree.indent(root)
    xml = _NOT_XML.sub("\ufffd", ElementTree.tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{xml}\n'
