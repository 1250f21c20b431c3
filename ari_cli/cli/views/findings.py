"""The results of `check`, for a person, a program, a test report or GitHub."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import TYPE_CHECKING, Literal

from ari_cli.cli.terminal import printable

if TYPE_CHECKING:
    from ari_cli.api.checking import Checked
    from ari_cli.checking.check import Finding

Format = Literal["text", "jsonl", "junit", "github"]
Results = Sequence["Checked"]


def _one_line(text: str) -> str:
    """Also without the characters that XML cannot hold."""
    return re.sub("[\n\ud800-\udfff\ufffe\uffff]", lambda found: ascii(found[0])[1:-1], printable(text))


def _sentence(finding: "Finding") -> str:
    place = finding.file if finding.line_number is None else f"{finding.file}:{finding.line_number}"
    return _one_line(f"{place}: {finding.severity} [{finding.id}] {finding.subject}: {finding.message}")


def _text(results: Results, failing: Collection[str]) -> Iterator[str]:
    return (_sentence(finding) + "\n" for result in results for finding in result.findings)


def _jsonl(results: Results, failing: Collection[str]) -> Iterator[str]:
    return (finding.line() for result in results for finding in result.findings)


def _github(results: Results, failing: Collection[str]) -> Iterator[str]:
    """The log shows each message without its file, and only ten annotations of a level are displayed."""

    def command(level: str, message: str, **properties: object) -> str:
        stated = ",".join(
            f"{key}={_one_line(str(value)).replace('%', '%25').replace(':', '%3A').replace(',', '%2C')}"
            for key, value in properties.items()
            if value is not None
        )
        return f"::{level} {stated}::{message.replace('%', '%25')}\n"

    for result in results:
        if result.error:
            yield command("error", _one_line(result.error), file=result.file, title="ari check")
        for finding in result.findings:
            level = "error" if finding.id in failing else "warning"
            yield command(
                level, _sentence(finding), file=finding.file, line=finding.line_number, title=finding.id
            )


def _junit(results: Results, failing: Collection[str]) -> Iterator[str]:
    from xml.etree.ElementTree import Element, SubElement, indent, tostring

    root = Element("testsuites", name="ari check")
    for result in results:
        file = _one_line(result.file)
        suite = SubElement(root, "testsuite", name=file)
        cases: dict[str, list[Finding]] = {}  # readers drop a second case of the same name
        for finding in result.findings:
            cases.setdefault(_one_line(f"{finding.id}: {finding.subject}"), []).append(finding)
        for name, findings in cases.items():
            case = SubElement(suite, "testcase", classname=file, name=name)
            outcome = SubElement(case, "failure" if findings[0].id in failing else "skipped")
            outcome.set("message", _one_line(findings[0].message))
            outcome.text = "\n".join(map(_sentence, findings))
        if not cases:
            case = SubElement(suite, "testcase", classname=file, name="fits its schemas")
            if result.error:
                SubElement(case, "error", message=_one_line(result.error))
    counts = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
    for element in root, *root:
        element.attrib |= {key: str(len(element.findall(f".//{tag}"))) for key, tag in counts.items()}
    indent(root)
    yield f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'


FORMATS: dict[Format, Callable[[Results, Collection[str]], Iterator[str]]] = {
    "text": _text,
    "jsonl": _jsonl,
    "junit": _junit,
    "github": _github,
}
