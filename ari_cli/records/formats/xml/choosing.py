"""Which elements of a file are its records, judged from its start."""

from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field

from ari_cli.records.formats.xml.names import (
    DIRECTIONS,
    RECORD,
    RECORDS,
    SPACE,
    Element,
    is_list_of,
    local_name,
)
from ari_cli.records.formats.xml.shapes import Shapes, record_member
from ari_cli.records.formats.xml.stream import Path, Selector
from ari_cli.support.errors import AriError

_MOST_CHOICES = 8
_DEEPEST = 12
_FEW_KINDS = 8  # of child: a feed has a few around its list, and an invoice has many
_PLAIN_HOLDERS = frozenset(
    {"root", "data", "dataset", "newdataset", "documentelement", "export", "list", "items", "rows", "rowset"}
    | {RECORDS, "results", "resultset", "table", "envelope", "body"}
)


@dataclass
class Place:
    """All the elements at one path."""

    count: int = 0
    repeats: bool = False  # within one parent
    children: dict[str, None] = field(default_factory=dict)
    attributes: set[str] = field(default_factory=set)

    @property
    def has_fields(self) -> bool:
        return bool(self.children or self.attributes)


class Outline:
    def __init__(self, root: Element, name: str, *, is_whole: bool) -> None:
        self.name, self.is_whole = name, is_whole
        self.top: Path = (local_name(root.tag),)
        self.places: dict[Path, Place] = defaultdict(Place)  # the shallowest first
        pending: deque[tuple[Path, list[Element]]] = deque([(self.top, [root])])
        while pending:
            path, elements = pending.popleft()
            below = self._note(path, elements)
            if len(path) < _DEEPEST:
                pending += [((*path, name), found) for name, found in below.items()]
        self.is_empty = not self.places[self.top].has_fields and not (root.text or "").strip(SPACE)

    def _note(self, path: Path, elements: list[Element]) -> dict[str, list[Element]]:
        place, below = self.places[path], defaultdict(list)
        place.count = len(elements)
        for element in elements:
            place.attributes.update(local_name(name) for name in element.attrib if name not in DIRECTIONS)
            for child in element:
                below[child.tag].append(child)
        by_name: dict[str, list[Element]] = defaultdict(list)
        for tag, found in below.items():
            by_name[local_name(tag)] += found
        for name, found in by_name.items():
            place.children[name] = None
            self.places[(*path, name)].repeats = len({child.getparent() for child in found}) < len(found)
        return by_name

    @property
    def is_only_holders(self) -> bool:
        """One element in another, as around no records."""
        return all(place.count == 1 and len(place.children) <= 1 for place in self.places.values())

    def has(self, selector: Selector) -> bool:
        return any(map(selector.matches, self.places))

    def choices(self) -> str:
        repeated = [path for path, place in self.places.items() if place.repeats and place.has_fields]
        others = [path for path, place in self.places.items() if place.has_fields and path != self.top]
        paths = sorted(repeated or others, key=lambda path: (len(path), -self.places[path].count))
        paths = paths[:_MOST_CHOICES]
        namesakes = Counter(path[-1] for path in self.places)
        names = {path: path[-1] if namesakes[path[-1]] == 1 else "/" + "/".join(path) for path in paths}
        more = "" if self.is_whole else " or more"
        listed = [f"{names[path]} ({self.places[path].count:,}{more})" for path in paths]
        example = next(iter(names.values()), self.top[0])
        listed.append(f"{self.top[0]} (the whole file)")
        return f"choose the element of a record, as in '{self.name}#{example}': {', '.join(listed)}"


def named(fragment: str, outline: Outline) -> Selector:
    """`Name`, `parent/Name` or `/root/parent/Name`, in any letter case and with any prefix."""
    names = tuple(local_name(step).rpartition(":")[2] for step in _steps(fragment))
    wanted = Selector(names or outline.top, fragment.startswith("/"))
    if outline.has(wanted):
        return wanted
    folded = wanted._replace(names=tuple(name.casefold() for name in wanted.names))
    for path in outline.places:
        if folded.matches(tuple(name.casefold() for name in path)):
            return wanted._replace(names=path[-len(wanted.names) :])
    return wanted


def _steps(fragment: str) -> list[str]:
    return [fragment] if fragment.startswith("{") else [step for step in fragment.split("/") if step]


def described(shapes: Shapes, outline: Outline) -> Selector | None:
    """The elements that a schema describes: by their name if it has one, or else by their fields."""
    record = record_member(shapes, RECORD)
    path = tuple(record.shape.hints.get("x-path", ()))
    if path and outline.has(Selector(path, is_whole_path=True)):
        return Selector(path, is_whole_path=True)
    by_name = Selector((record.name,))
    if "name" in record.shape.hints and (shapes.origin == "xsd" or outline.has(by_name)):
        return by_name
    if outline.top == (RECORDS,) and list(outline.places[outline.top].children) == [RECORD]:
        return Selector((RECORDS, RECORD), is_whole_path=True)
    declared = record.shape.elements.keys() | record.shape.attributes.keys()
    shared = {
        path: len(declared & (place.children.keys() | place.attributes))
        for path, place in outline.places.items()
    }
    best = max(shared, key=lambda path: (shared[path], -len(path)))
    return Selector(best, is_whole_path=True) if shared[best] else None


def evident(outline: Outline) -> Selector:
    """The element that repeats below a chain of mere holders; with none, the document is the one record."""
    path = record = outline.top
    while True:
        children = [(*path, name) for name in outline.places[path].children]
        holders = [child for child in children if outline.places[child].has_fields]
        repeated = [child for child in holders if outline.places[child].repeats]
        listed = [child for child in holders if is_list_of(path[-1], child[-1])]
        if repeated and len(children) == 1:
            return Selector(repeated[0], is_whole_path=True)
        if len(listed) == 1 and set(repeated) <= set(listed):
            return Selector(listed[0], is_whole_path=True)
        if repeated or len(children) != 1 or not holders:
            break
        if path == record and path[-1].lower() in _PLAIN_HOLDERS:
            record = holders[0]
        path = holders[0]
    most = max((outline.places[child].count for child in repeated), default=0)
    is_one_document = most <= len(children) - len(repeated) and (not repeated or len(children) > _FEW_KINDS)
    if not (is_one_document and outline.is_whole):
        raise AriError(f"{outline.name}: may hold one record or many; {outline.choices()}")
    return Selector(record, is_whole_path=True)
