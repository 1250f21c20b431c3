"""A file of XML as records: one document that is one record, or many record elements."""

from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

from lxml import etree

from ari_cli.records.byte_source import ByteSource
from ari_cli.records.formats.xml.choosing import Outline, described, evident, named
from ari_cli.records.formats.xml.decoding import Decoder
from ari_cli.records.formats.xml.inference import Tally, inferred_schema
from ari_cli.records.formats.xml.names import SPACE, Element
from ari_cli.records.formats.xml.parsing import SAFE
from ari_cli.records.formats.xml.shapes import Shapes
from ari_cli.records.formats.xml.stream import GrowingTree, RecordStream, Selector
from ari_cli.records.protocol import Contents, ReadOptions
from ari_cli.records.raw import SAMPLED_CHARACTERS, SAMPLED_RECORDS, RawRecord
from ari_cli.support.errors import AriError
from ari_cli.support.wording import some

_OUTLINE_BYTES = 1 << 20


class Found(NamedTuple):
    line: int
    text: str
    element: Element


def read(source: ByteSource, options: ReadOptions) -> Contents:
    encoding = "utf-8" if source.encoding else None  # the source has recoded it, whatever it declares
    pieces = source.unchecked_pieces()
    start, outline, root_tag = _look_ahead(pieces, source.name, encoding)
    if outline is None:
        return Contents(iter(()))
    shapes = Shapes(options.schema()) if options.schema else None
    selector = _selector(outline, shapes, options.fragment)
    stream = RecordStream(GrowingTree(source.name, encoding, root_tag), selector, source.name)
    warnings: list[str] = []
    elements = _accounted(stream.elements(chain(start, pieces)), stream, selector, outline, warnings)
    found: Iterator[Found] = map(_found, elements)
    schema = None
    if shapes is None:
        schema, found = _with_own_schema(found)
        shapes = Shapes(schema or {})
    decoder = Decoder(shapes)
    return Contents((_record(one, decoder) for one in found), None, warnings, schema)


def _look_ahead(
    pieces: Iterator[bytes], name: str, encoding: str | None
) -> tuple[list[bytes], Outline | None, str]:
    """The pieces that were taken, the outline of what they hold, and the tag of the document's element."""
    first = next(pieces, b"").lstrip(SPACE.encode())  # templates leave lines before the declaration
    if not first:
        first = next(pieces, b"")
    if not first:
        return [], None, ""
    start, tree, size = [], GrowingTree(name, encoding), 0
    for piece in chain([first], pieces):
        start.append(piece)
        tree.feed(piece)
        if (size := size + len(piece)) > _OUTLINE_BYTES and tree.root is not None:
            return start, Outline(tree.root, name, is_whole=False), tree.root.tag
    tree.feed(None)
    return start, Outline(tree.root, name, is_whole=True), tree.root.tag


def _selector(outline: Outline, shapes: Shapes | None, fragment: str) -> Selector:
    if fragment:
        return named(fragment, outline)
    if shapes and (selector := described(shapes, outline)):
        return selector
    return Selector((*outline.top, "*")) if outline.is_empty else evident(outline)


def _accounted(
    elements: Iterator[Element],
    stream: RecordStream,
    selector: Selector,
    outline: Outline,
    warnings: list[str],
) -> Iterator[Element]:
    """Says what lies outside the records. Some of that shows only at the end."""
    is_any_found, reported = False, 0
    for element in chain(elements, [None]):
        if element is None and not is_any_found and (stream.left_out or not outline.is_only_holders):
            raise AriError(f"{outline.name}: has no element <{selector}>; {outline.choices()}")
        if (element is None or not is_any_found) and len(stream.left_out) > reported:
            places = list(stream.left_out)[reported:]
            reported += len(places)
            warnings.append(
                f"{outline.name}: what lies outside its <{selector.names[-1]}> records is not read: "
                f"{some(places)}; to read it, take <{outline.top[0]}> for the record"
            )
        if element is not None:
            is_any_found = True
            yield element


def _with_own_schema(found: Iterator[Found]) -> tuple[dict[str, Any] | None, Iterator[Found]]:
    """The stream empties each element, so those of the sample are parsed again from their text."""
    first = next(found, None)
    if first is None:
        return None, found
    path = [holder.tag for holder in reversed([first.element, *first.element.iterancestors()])]
    tally, kept, size = Tally(first.element), [], 0
    for line, text, element in chain([first], found):
        tally.add(element)
        kept.append((line, text))
        if len(kept) >= SAMPLED_RECORDS or (size := size + len(text)) >= SAMPLED_CHARACTERS:
            break
    parser = etree.XMLParser(**SAFE)
    again = (Found(line, text, etree.fromstring(text, parser)) for line, text in kept)
    return inferred_schema(tally, path), chain(again, found)


def _found(element: Element) -> Found:
    return Found(
        element.sourceline or 0, etree.tostring(element, encoding="unicode", with_tail=False), element
    )


def _record(found: Found, decoder: Decoder) -> RawRecord:
    try:
        return RawRecord(found.line, found.text, decoder.record(found.element))
    except RecursionError:
        return RawRecord(found.line, found.text, None, "its elements nest too deep to read")
