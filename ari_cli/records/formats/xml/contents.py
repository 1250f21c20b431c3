"""What one element holds, whatever its schema."""

from copy import deepcopy
from html import escape

from lxml import etree

from ari_cli.records.formats.xml.names import SPACE, XSI_NIL, Element, join_tag


def is_nil(element: Element) -> bool:
    return element.get(XSI_NIL) in ("true", "1") and not len(element) and not has_text(element)


def own_texts(element: Element) -> list[str]:
    return [text for text in (element.text, *[child.tail for child in element]) if text]


def has_text(element: Element) -> bool:
    """Of its own, beside the spaces that lay out its children."""
    return bool("".join(own_texts(element)).strip(SPACE))


def markup(element: Element) -> str:
    """Mixed content as it is written. Each child declares the namespaces that it uses."""
    pieces = [escape(element.text or "", quote=False)]
    for child in element:
        pieces.append(etree.tostring(deepcopy(child), encoding="unicode"))  # with the text after it
    return "".join(pieces)


def resolved(qualified_name: str, element: Element) -> str:
    """A prefix means nothing outside its file, so `p:name` becomes `{namespace}name`."""
    prefix, _, name = qualified_name.rpartition(":")
    namespace = element.nsmap.get(prefix or None)
    return join_tag(namespace, name) if namespace else qualified_name
