"""Taking the record elements out of a file as it is parsed, so that memory stays flat."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lxml import etree

from ari_cli.records.formats.xml.names import DIRECTIONS, SPACE, Element, local_name
from ari_cli.records.formats.xml.parsing import SAFE, not_well_formed, uses_entities
from ari_cli.records.raw import MAX_RECORD_BYTES
from ari_cli.support.errors import AriError

Path = tuple[str, ...]  # of local names, from the document's element on
_MOST_LEFT_OUT = 100
_DEEPEST_RECORD = 256


class Selector(NamedTuple):
    """The outermost elements whose path ends in `names`, or is `names`."""

    names: Path
    is_whole_path: bool = False

    def matches(self, path: Path) -> bool:
        return path == self.names if self.is_whole_path else path[-len(self.names) :] == self.names

    def __str__(self) -> str:
        return ("/" if self.is_whole_path else "") + "/".join(self.names)


class GrowingTree:
    def __init__(self, name: str, encoding: str | None, root_tag: str | None = None) -> None:
        """Knowing `root_tag` spares an event for every other element."""
        self._name = name
        self._parser = etree.XMLPullParser(events=("start",), tag=root_tag, encoding=encoding, **SAFE)
        self.root: Element = None

    def feed(self, piece: bytes | None) -> None:
        """None ends the file."""
        try:
            if piece is None:
                self._parser.close()
            else:
                self._parser.feed(piece)
        except etree.XMLSyntaxError as error:
            self._check()
            raise not_well_formed(self._name, error) from None
        self._check()

    def _check(self) -> None:
        for _, element in self._parser.read_events():
            if self.root is None:
                self.root = element
                doctype = element.getroottree().docinfo.internalDTD
                if doctype is not None and doctype.entities():
                    raise uses_entities(self._name)
        for problem in self._parser.feed_error_log:
            if problem.type == etree.ErrorTypes.WAR_UNDECLARED_ENTITY:
                raise uses_entities(self._name)
            if problem.level >= etree.ErrorLevels.ERROR and problem.type != etree.ErrorTypes.WAR_NS_URI:
                error = etree.XMLSyntaxError(problem.message, problem.type, problem.line, problem.column)
                raise not_well_formed(self._name, error)


class RecordStream:
    def __init__(self, tree: GrowingTree, selector: Selector, name: str) -> None:
        self._tree, self._selector, self._name = tree, selector, name
        self.left_out: dict[str, None] = {}  # the places of the values that lie outside the records

    def elements(self, pieces: Iterable[bytes]) -> Iterator[Element]:
        held = 0
        for piece in pieces:
            self._tree.feed(piece)
            held += len(piece)
            root = self._tree.root
            if root is not None and not self._selector.matches(path := (local_name(root.tag),)):
                for element in self._take(root, path, is_closed=False):
                    held = 0
                    yield element
                if not self._is_inside_record(root):
                    held = 0
            if held > MAX_RECORD_BYTES:
                raise AriError(
                    f"{self._name}: one <{self._selector.names[-1]}> is over {MAX_RECORD_BYTES >> 20} MB; "
                    "take the elements that repeat in it for the records, with #Name after the schema's name"
                )
        self._tree.feed(None)
        root = self._tree.root
        if self._selector.matches(path := (local_name(root.tag),)):
            yield root
        else:
            yield from self._take(root, path, is_closed=True)

    def _is_inside_record(self, element: Element) -> bool:
        path: Path = (local_name(element.tag),)
        while len(element) and not self._selector.matches(path):
            element = element[-1]
            path += (local_name(element.tag),)
        return self._selector.matches(path)

    def _take(self, holder: Element, path: Path, *, is_closed: bool) -> Iterator[Element]:
        """Of an element that is still open, the parser may be inside the last child."""
        if len(path) > _DEEPEST_RECORD:
            raise AriError(f"{self._name}: nests over {_DEEPEST_RECORD} levels deep outside its records")
        children = list(holder)
        for child in children:
            is_whole = is_closed or child is not children[-1]
            below = (*path, local_name(child.tag))
            if not self._selector.matches(below):
                yield from self._take(child, below, is_closed=is_whole)
            elif is_whole:
                yield child
            if is_whole:
                self._note_text(child.tail, path)
                # Emptied first, it is quick to remove.
                child.clear()
                holder.remove(child)
        self._note_text(holder.text, path)
        for name in holder.keys():  # noqa: SIM118 - iterating gives the children
            if name not in DIRECTIONS:
                self._note((*path, f"@{local_name(name)}"))

    def _note_text(self, text: str | None, path: Path) -> None:
        if text and text.strip(SPACE):
            self._note(path)

    def _note(self, path: Path) -> None:
        if len(self.left_out) < _MOST_LEFT_OUT:
            self.left_out["/" + "/".join(path)] = None
