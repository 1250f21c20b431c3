"""The document around the records. For an XSD it is valid as a whole, or it is not written."""

from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from tempfile import TemporaryFile
from typing import IO, Any, BinaryIO, NamedTuple

from lxml import etree

from ari_cli.outputs.writer import Output, RecordWriter, WriteBatch
from ari_cli.outputs.xml.elements import INDENT, ElementWriter, Scope
from ari_cli.outputs.xml.text import as_attribute
from ari_cli.outputs.xml.validation import XsdValidator
from ari_cli.records.formats.xml.names import RECORD, RECORDS, local_name, split_tag
from ari_cli.records.formats.xml.shapes import Member, Shapes, record_member
from ari_cli.schema.languages.xsd.bundle import Bundle
from ari_cli.support.errors import AriError
from ari_cli.values.scalars import Rejection

_DECLARATION = b'<?xml version="1.0" encoding="UTF-8"?>'
_TOP = Scope("", "", "\n")


class Frame(NamedTuple):
    """What stands before and after the records."""

    opening: bytes = b""
    closing: bytes = b""


class Encoded(NamedTuple):
    frame: Frame
    body: bytes
    identities: dict[str, list[str]]  # the values of xs:ID and xs:IDREF


class XmlWriter(RecordWriter):
    def __init__(self, output: Output) -> None:
        super().__init__(output)
        self._shapes = Shapes(output.document)
        self._record = record_member(self._shapes, RECORD)
        hints, self._is_xsd = self._record.shape.hints, self._shapes.origin == "xsd"
        if self._is_xsd and "x-within" not in hints:
            raise AriError(
                f"{output.name}: the XSD has no document that holds only {output.schema_name}; "
                "take a global element for the target, or write JSONL"
            )
        within = hints.get("x-within", [RECORDS])
        self._frame, self._scope = _frame(within)
        # A record that is a document by itself gets an element around it only if there are several.
        self._list = None if within else hints.get("x-list", None if self._is_xsd else RECORDS)
        self._items = _listed_member(self._record) if self._is_xsd and not (within or self._list) else None
        self._most = hints.get("x-most") if within or self._list or self._items else 1
        self._is_whole = not (within or self._list or self._items)  # each record is the whole document
        bundle = output.original if isinstance(output.original, Bundle) else None
        self._validator = XsdValidator(bundle) if bundle else None
        spans_records = bool(bundle and bundle.has_keys) or bool(self._items and self._items.shape.is_bounded)
        self._checks_file = bundle is not None and spans_records and not self._is_whole

    def encode(self, record: Any) -> Encoded:
        writer = ElementWriter(self._shapes)
        element = writer.record(self._record, record, self._scope).encode()
        if self._validator:
            try:
                fault = self._validator.fault(element.join(self._frame), is_whole=self._is_whole)
            except etree.XMLSyntaxError as error:
                fault = error.msg
            if fault := fault or _identity_fault(writer.identities, is_whole=self._is_whole):
                raise Rejection(f"not valid for the XSD: {fault}")
        if self._items:
            return self._as_items(record, self._items, writer.identities)
        return Encoded(self._frame, element, writer.identities)

    def _as_items(self, record: Any, items: Member, identities: dict[str, list[str]]) -> Encoded:
        """The root is itself a list, so the items of all records go into one root."""
        rest = {key: value for key, value in record.items() if key != items.key}
        empty = ElementWriter(self._shapes).record(self._record, rest, _TOP)
        name = empty.lstrip("\n<").split(" ")[0].removesuffix("/>")
        default = self._record.namespace if ":" not in name else ""
        scope = Scope(self._record.namespace or "", default or "", "\n" + INDENT)
        single = items.single()
        body = "".join(
            ElementWriter(self._shapes).record(single, item, scope) for item in record.get(items.key, ())
        )
        frame = Frame(empty.removesuffix("/>").encode() + b">", f"\n</{name}>".encode())
        return Encoded(frame, body.encode(), identities)

    @contextmanager
    def open(self, stream: BinaryIO) -> Iterator[WriteBatch]:
        with ExitStack() as stack:
            copy = stack.enter_context(TemporaryFile()) if self._checks_file else None
            document = _Document(self, [stream, copy] if copy else [stream])
            yield document.add
            document.close()
            if copy and self._validator:
                copy.seek(0)
                self.refuse_if(self._validator.fault_in_file(copy))

    def frame_for(self, first: Encoded | None, *, is_alone: bool) -> Frame:
        if first is None:
            return self._empty_frame()
        return first.frame if is_alone or not self._list else _frame([self._list], prefixed=True)[0]

    def _empty_frame(self) -> Frame:
        if self._list or self._frame.opening:
            frame = _frame([self._list], prefixed=True)[0] if self._list else self._frame
        elif self._items:
            frame = self._as_items({}, self._items, {}).frame
        else:
            raise AriError(f"{self.output.name}: no record was written, and the XSD has no empty document")
        if self._validator and (fault := self._validator.fault(b"".join(frame), is_whole=True)):
            raise AriError(f"{self.output.name}: no record was written, and the XSD needs one ({fault})")
        return frame

    def refuse_past(self, count: int) -> None:
        if self._most is None or count <= self._most:
            return
        name = self._record.name
        raise AriError(
            f"{self.output.name}: a document of this XSD holds at most {self._most:,} <{name}>, "
            f"and there are more; apply fewer at a time, or give the XSD an element that lists <{name}>"
        )

    def refuse_if(self, fault: str | None) -> None:
        if fault:
            raise AriError(
                f"{self.output.name}: the records together are not valid for the XSD ({fault}); correct them"
            )


class _Document:
    """It holds back the first record until it is known whether a second follows."""

    def __init__(self, writer: XmlWriter, streams: list[IO[bytes]]) -> None:
        self._writer, self._streams = writer, streams
        self._count = 0
        self._first: Encoded | None = None
        self._frame: Frame | None = None
        self._identities: dict[str, list[str]] = {"ID": [], "IDREF": []}

    def add(self, batch: list[Encoded]) -> None:
        self._count += len(batch)
        self._writer.refuse_past(self._count)
        for record in batch:
            for kind, values in record.identities.items():
                self._identities[kind] += values
        if batch and self._first is None:
            self._first, *batch = batch
        if batch and self._first:
            if any(record.frame != self._first.frame for record in batch):
                self._writer.refuse_if("they differ in the attributes of the one root that holds them")
            self._start(is_alone=False)
            self._write(b"".join(record.body for record in batch))

    def close(self) -> None:
        self._writer.refuse_if(_identity_fault(self._identities, is_whole=True))
        self._write(self._start(is_alone=True).closing + b"\n")

    def _start(self, *, is_alone: bool) -> Frame:
        if self._frame is None:
            self._frame = self._writer.frame_for(self._first, is_alone=is_alone)
            self._write(_DECLARATION + self._frame.opening + (self._first.body if self._first else b""))
        return self._frame

    def _write(self, content: bytes) -> None:
        for stream in self._streams:
            stream.write(content)


def _frame(tags: list[str], *, prefixed: bool = False) -> tuple[Frame, Scope]:
    """With a prefix, the frame leaves the names of the records as they were written."""
    opening, closing, scope = "", "", _TOP
    for tag in tags:
        namespace, name, declaration = split_tag(tag)[0], local_name(tag), ""
        if namespace and prefixed:
            name, declaration = f"list:{name}", as_attribute("xmlns:list", namespace)
        elif namespace != scope.default:
            declaration = as_attribute("xmlns", namespace)
        opening += f"{scope.margin}<{name}{declaration}>"
        closing = f"{scope.margin}</{name}>{closing}"
        scope = Scope(namespace, namespace, scope.margin + INDENT)
    return Frame(opening.encode(), closing.encode()), scope


def _listed_member(record: Member) -> Member | None:
    """The one list that is all the record's element holds, beside attributes."""
    inside = [member for member in record.shape.members.values() if member.role != "attribute"]
    is_plain = not record.shape.subtypes and "null" not in record.shape.types
    return inside[0] if len(inside) == 1 and inside[0].repeats and is_plain else None


def _identity_fault(identities: dict[str, list[str]], *, is_whole: bool) -> str | None:
    """libxml2 leaves these two rules out."""
    if not any(identities.values()):
        return None
    counts = Counter(identities["ID"])
    if repeated := [value for value, count in counts.items() if count > 1]:
        return f"the ID {repeated[0]!r} occurs twice"
    unknown = [value for value in identities["IDREF"] if value not in counts]
    return f"no element has the ID {unknown[0]!r}" if unknown and is_whole else None
