"""Characters and namespaces, as XML writes them."""

import re

from lxml import etree

from ari_cli.records.formats.xml.names import ARI, XML, XSI, Element, is_name
from ari_cli.records.formats.xml.parsing import SAFE
from ari_cli.values.scalars import Rejection

_FORBIDDEN = "\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff"
_IN_TEXT = re.compile(f"[&<>\r{_FORBIDDEN}]")
_IN_ATTRIBUTE = re.compile(f'[&<>"\t\n\r{_FORBIDDEN}]')
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}
_USUAL_PREFIXES = {XSI: "xsi", ARI: "ari"}


def _escape(found: re.Match[str]) -> str:
    if found[0] not in _ESCAPES:
        raise Rejection(f"XML cannot hold the character U+{ord(found[0]):04X}; correct the record")
    return _ESCAPES[found[0]]


def as_text(text: str) -> str:
    return _IN_TEXT.sub(_escape, text)


def as_attribute(name: str, text: str) -> str:
    return f' {name}="{_IN_ATTRIBUTE.sub(_escape, text)}"'


def parsed_markup(markup: str) -> Element:
    try:
        return etree.fromstring(f"<markup>{markup}</markup>".encode(), etree.XMLParser(**SAFE))
    except (etree.XMLSyntaxError, UnicodeError):
        raise Rejection("is not well-formed markup; plain text belongs in the field beside it") from None


def as_markup(markup: str, default_namespace: str) -> str:
    """Parsed and written again, so that it cannot close its element or change its meaning there."""
    holder = parsed_markup(markup)
    pieces = [as_text(holder.text or "")]
    for child in holder:
        written = etree.tostring(child, encoding="unicode", with_tail=False)
        if default_namespace and None not in child.nsmap:
            written = re.sub(r"[\s/>]", r' xmlns=""\g<0>', written, count=1)
        pieces += [written, as_text(child.tail or "")]
    return "".join(pieces)


class Prefixes:
    """Those that one record uses. They are declared on its element."""

    def __init__(self) -> None:
        self._by_namespace: dict[str, str] = {}

    def name(self, namespace: str, name: str, preferred: str = "") -> str:
        if not namespace:
            return name
        if namespace == XML:
            return f"xml:{name}"
        if namespace not in self._by_namespace:
            prefix, taken = _USUAL_PREFIXES.get(namespace, preferred), self._by_namespace.values()
            number = len(taken)
            while not is_name(prefix) or prefix.lower().startswith("xml") or prefix in taken:
                number += 1
                prefix = f"ns{number}"
            self._by_namespace[namespace] = prefix
        return f"{self._by_namespace[namespace]}:{name}"

    def declarations(self) -> str:
        return "".join(as_attribute(f"xmlns:{prefix}", uri) for uri, prefix in self._by_namespace.items())
