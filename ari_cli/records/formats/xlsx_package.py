"""The parts of a workbook, which is a zip archive of XML files.

No library is used, since the fast ones hide error cells and number formats, and the others are slow.
"""

import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import chain
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser

from ari_cli.records.byte_source import ByteSource
from ari_cli.records.formats.xlsx_number_formats import NumberFormat, number_format
from ari_cli.records.random_access import seekable
from ari_cli.records.raw import MAX_RECORD_BYTES
from ari_cli.records.signatures import refuse_other_content
from ari_cli.support.errors import AriError

_PIECE_BYTES = 1 << 16
_MOST_HELD_BYTES = 1 << 30  # of the shared texts, which stay in memory
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_TRUE = ("1", "true")
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    ParseError,
    LookupError,
    ValueError,
    EOFError,
    RuntimeError,
    OSError,
)


class Sheet(NamedTuple):
    name: str
    part: str
    is_visible: bool


class Style(NamedTuple):
    format: NumberFormat = NumberFormat()
    is_quoted: bool = False  # typed with an apostrophe in front, to keep it as it is


def local_name(tag: str) -> str:
    """Strict workbooks have other namespaces."""
    return tag.rpartition("}")[2]


def text_of(holder: Element) -> str:
    """Of a shared or an inline text. It may come in runs, and have phonetic hints, which are left out."""
    if len(holder) == 1 and holder[0].tag.endswith("}t"):
        return unescaped(holder[0].text or "")
    pieces = (piece for child in holder for piece in (child if child.tag.endswith("}r") else [child]))
    return unescaped("".join(piece.text or "" for piece in pieces if piece.tag.endswith("}t")))


def unescaped(text: str) -> str:
    if "_x" not in text:
        return text
    units = _ESCAPE.sub(lambda found: chr(int(found[1], 16)), text)
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _taken(holder: Element, name: str, *, is_closed: bool) -> Iterator[Element]:
    """Removes what is whole. In an element that is still open, the parser may be inside the last child."""
    children = list(holder)
    for child in children:
        is_whole = is_closed or child is not children[-1]
        if local_name(child.tag) != name:
            yield from _taken(child, name, is_closed=is_whole)
        elif is_whole:
            yield child
    del holder[:-1]


class Workbook:
    def __init__(self, source: ByteSource) -> None:
        self._source, stream = source, seekable(source)
        if not (start := stream.read(64)):
            raise AriError(f"{source.name}: is empty; check that it is whole")
        if not start.startswith(b"PK"):
            refuse_other_content(start, source.name)
            raise AriError(f"{source.name}: is not a workbook; if it is text, give it the suffix .csv")
        with self.reporting():
            self._archive = zipfile.ZipFile(stream)
            self._parts = {name.replace("\\", "/").casefold(): name for name in self._archive.namelist()}
            main = self._related("").get("officeDocument", "xl/workbook.xml")
            if main.endswith(".bin") or main.casefold() not in self._parts:
                raise AriError(f"{source.name}: is not an xlsx workbook; save it as one, or as CSV")
            self._links = self._related(main)
            self.sheets = [self._sheet(each.attrib) for each in self.elements(main, "sheet")]
            self.counts_from_1904 = self._is_set(main, "workbookPr", "date1904")
            # Programs that write formulas, and cannot work them out, ask for this.
            self.awaits_calculation = self._is_set(main, "calcPr", "fullCalcOnLoad")

    @contextmanager
    def reporting(self) -> Iterator[None]:
        try:
            yield
        except _DAMAGE as error:
            raise AriError(
                f"{self._source.name}: cannot be read as a workbook ({str(error)[:200]}); "
                "check that it is whole, or save it again"
            ) from None

    @cached_property
    def texts(self) -> list[str]:
        part = self._links.get("sharedStrings", "")
        if part.casefold() not in self._parts:
            return []
        if self._archive.getinfo(self._parts[part.casefold()]).file_size > _MOST_HELD_BYTES:
            raise AriError(f"{self._source.name}: holds over 1 GB of text; save the sheet as CSV")
        return list(map(text_of, self.elements(part, "si")))

    @cached_property
    def styles(self) -> dict[str, Style]:
        """By the number with which cells name them."""
        part = self._links.get("styles", "")
        if part.casefold() not in self._parts:
            return {}
        defined = (each for table in self.elements(part, "numFmts") for each in table)
        codes = {each.get("numFmtId"): each.get("formatCode") for each in defined}
        styles = {}
        for number, style in enumerate(each for table in self.elements(part, "cellXfs") for each in table):
            key = style.get("numFmtId", "0")
            styles[str(number)] = Style(
                number_format(int(key), codes.get(key)), style.get("quotePrefix") in _TRUE
            )
        return styles

    def pieces(self, part: str) -> Iterator[bytes]:
        with self._archive.open(self._parts[part.casefold()]) as stream:
            while piece := stream.read(_PIECE_BYTES):
                yield piece

    def elements(self, part: str, name: str) -> Iterator[Element]:
        """Each element of that name, once it is whole. It is forgotten soon after."""
        builder = TreeBuilder()
        # With a holder around it, the tree can be seen as it grows, at no cost of an event for each element.
        holder, parser = builder.start("", {}), XMLParser(target=builder)
        tag, held = None, 0
        for number, piece in enumerate(chain(self.pieces(part), [b""])):
            if number == 0 and b"<!DOCTYPE" in piece.replace(b"\0", b""):
                raise ValueError(f"{part} has a DOCTYPE")
            if (held := held + len(piece)) > MAX_RECORD_BYTES:
                raise ValueError(f"{part} has no {name} in {MAX_RECORD_BYTES >> 20} MB")
            if piece:
                parser.feed(piece)
            else:
                parser.close()
            for element in _taken(holder, name, is_closed=not piece):
                if tag in (None, element.tag):  # a later namesake may be of another namespace
                    tag, held = element.tag, 0
                    yield element

    def _related(self, part: str) -> dict[str, str]:
        """The parts that this one links to, both by the id of the link and by its kind."""
        folder, file = posixpath.split(part)
        links, found = posixpath.join(folder, "_rels", f"{file}.rels"), {}
        for link in self.elements(links, "Relationship") if links.casefold() in self._parts else ():
            target = posixpath.join(folder, link.attrib["Target"].replace("\\", "/"))
            kind = link.attrib["Type"].rpartition("/")[2]
            found[link.attrib["Id"]] = found[kind] = posixpath.normpath(target).lstrip("/")
        return found

    def _sheet(self, attributes: dict[str, str]) -> Sheet:
        facts = {local_name(key): value for key, value in attributes.items()}
        part = self._links.get(facts.get("id", ""), "")
        return Sheet(unescaped(facts["name"]), part, facts.get("state", "visible") == "visible")

    def _is_set(self, part: str, name: str, attribute: str) -> bool:
        return any(element.get(attribute) in _TRUE for element in self.elements(part, name))
