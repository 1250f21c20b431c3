"""Which element of an XSD is the record, and which elements may stand around records in a document."""

import math
from collections import deque
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

from ari_cli.records.formats.xml.names import XML, XSD, XSI, local_name, split_tag
from ari_cli.schema.languages.json_schema.roots import advice_to_choose
from ari_cli.schema.languages.xsd.content import Particle, content_of
from ari_cli.schema.languages.xsd.files import SchemaFiles
from ari_cli.support.errors import AriError

Chain = tuple[Any, ...]  # of elements, from a global one down


class Root(NamedTuple):
    component: Any
    hints: dict[str, Any]  # for the keyword `xml`
    is_element: bool = True


class Roots:
    def __init__(self, model: Any, files: SchemaFiles, name: str) -> None:
        self._name, self._files = name, files
        self._elements = _declared(model.maps.elements)
        self._types = [kind for kind in _declared(model.maps.types) if kind.is_complex()]
        self._contents: dict[int, Particle] = {}

    def choose(self, fragment: str) -> Root:
        if not fragment:
            return self._evident()
        if fragment.startswith("/") or ("/" in fragment and "}" not in fragment):
            return self._at_path(fragment)
        for fold in str, str.casefold:
            for found in (
                [(element,) for element in self._elements if _is_named(element, fragment, fold)],
                [chain for chain in self._chains if _is_named(chain[-1], fragment, fold)],
            ):
                if found:
                    return self._one_of(found, fragment)
            for kind in self._types:
                if _is_named(kind, fragment, fold):
                    return Root(kind, {}, is_element=False)
        raise AriError(f"{self._name}: has no element or complex type {fragment}; {self._choices(fragment)}")

    def _evident(self) -> Root:
        """The one global element that no other holds."""
        held = {chain[-1].name for chain in self._chains if chain[-1].name != chain[0].name}
        holders = [element for element in self._own(self._elements) if element.type.is_complex()]
        tops = (
            [element for element in holders if element.name not in held]
            or holders
            or self._own(self._elements)
        )
        if len(tops) == 1:
            return self._root((tops[0],))
        if not tops and len(types := self._own(self._types)) == 1:
            return Root(types[0], {}, is_element=False)
        if not tops and not self._types:
            raise AriError(
                f"{self._name}: declares no element and no complex type; give the XSD that uses it"
            )
        names = [element.local_name for element in tops]
        raise AriError(f"{self._name}: has several roots; {self._choices('', names)}")

    def _own(self, components: list[Any]) -> list[Any]:
        """Those of the file itself or else, of its namespaces. It may only import the others."""
        namespaces = {part.namespace for part in self._files.own}
        file_names = {part.file_name for part in self._files.own}
        usable = [component for component in components if not component.abstract]
        return (
            [component for component in usable if component.schema.name in file_names]
            or [component for component in usable if component.target_namespace in namespaces]
            or usable
        )

    def _choices(self, wanted: str, names: list[str] | None = None) -> str:
        components = self._own(self._elements) or self._own(self._types)
        names = names or [component.local_name for component in components]
        if wanted:
            names += [chain[-1].local_name for chain in self._chains if chain[-1].type.is_complex()]
        return advice_to_choose(self._name, "a root", list(dict.fromkeys(names)), wanted)

    def _one_of(self, chains: list[Chain], fragment: str) -> Root:
        own = {id(element) for element in self._own(self._elements)}
        chains = [chain for chain in chains if id(chain[0]) in own] or chains
        if len({id(chain[-1].type) for chain in chains}) > 1:
            paths = [_path(chain) if len(chain) > 1 else chain[0].name for chain in chains]
            raise AriError(
                f"{self._name}: several elements are named {fragment}; "
                + advice_to_choose(self._name, "one", paths)
            )
        return self._root(next((chain for chain in chains if self._lists(chain)), chains[0]))

    def _at_path(self, fragment: str) -> Root:
        first, *names = fragment.strip("/").split("/")
        starts = [*((element,) for element in self._elements), *self._chains]
        for chain in (start for start in starts if start[-1].local_name == first):
            for name in names:
                below = [child for child in self._children(chain[-1]) if child.local_name == name]
                if not below:
                    break
                chain = (*chain, below[0])
            else:
                root = self._root(chain)
                return root._replace(hints=root.hints | {"x-path": [step.local_name for step in chain]})
        raise AriError(f"{self._name}: has no element at {fragment}; {self._choices(local_name(fragment))}")

    def _root(self, chain: Chain) -> Root:
        element = chain[-1]
        hints: dict[str, Any] = {}
        if len(chain) > 1 and self._lists(chain):
            hints["x-within"] = [holder.name for holder in chain[:-1]]
            hints["x-most"] = self._most(chain[-2], element)
        elif len(chain) == 1:
            hints["x-within"] = []
            for holder in self._elements:
                if holder is not element and self._is_list_for(holder, element):
                    hints |= {"x-list": holder.name, "x-most": self._most(holder, element)}
                    break
        return Root(element, {key: value for key, value in hints.items() if value != math.inf})

    def _is_list_for(self, holder: Any, element: Any) -> bool:
        children = self._children(holder)
        if [child.name for child in children] != [element.name] or children[0].type is not element.type:
            return False
        return not holder.abstract and self._lists((holder, element)) and self._most(holder, element) > 1

    def _lists(self, chain: Chain) -> bool:
        """Whether each element is valid with nothing in it but the next."""
        for holder, child in pairwise(chain):
            if any(name and use.use == "required" for name, use in holder.type.attributes.items()):
                return False
            if not _admits_only(self._content(holder), child.name):
                return False
        return True

    def _most(self, holder: Any, child: Any) -> Any:
        return self._content(holder).occurrences()[child.name][1]

    def _content(self, element: Any) -> Particle:
        if id(element.type) not in self._contents:
            self._contents[id(element.type)] = content_of(element.type)
        return self._contents[id(element.type)]

    def _children(self, element: Any) -> list[Any]:
        return [leaf.declaration for leaf in _element_leaves(self._content(element))]

    @cached_property
    def _chains(self) -> list[Chain]:
        """One of the shortest ways to each element that lies in another."""
        own = self._own(self._elements)
        pending = deque((element,) for element in [*own, *self._elements])
        chains: list[Chain] = []
        seen = set()
        while pending:
            chain: Chain = pending.popleft()
            if id(chain[-1].type) not in seen:
                seen.add(id(chain[-1].type))
                below = [(*chain, child) for child in self._children(chain[-1])]
                chains += below
                pending += below
        return chains


def _declared(table: Any) -> list[Any]:
    found = (component for tag, component in table.items() if split_tag(tag)[0] not in (XSD, XSI, XML))
    return sorted(found, key=lambda component: component.name)


def _element_leaves(content: Particle) -> Iterator[Particle]:
    for leaf in content.leaves():
        if leaf.kind == "group":
            yield from leaf.parts[0].leaves()
        elif leaf.declaration is not None:
            yield leaf


def _admits_only(content: Particle, tag: str) -> bool:
    """Whether one such element is enough."""
    if content.tag:
        return content.tag == tag and content.least <= 1
    for part in content.parts:
        others_may_go = content.kind == "choice" or all(
            other.may_be_empty for other in content.parts if other is not part
        )
        if others_may_go and content.least <= 1 and _admits_only(part, tag):
            return True
    return False


def _is_named(component: Any, fragment: str, fold: Any) -> bool:
    if fragment.startswith("{"):
        return bool(fold(component.name) == fold(fragment.removeprefix("{}")))
    return bool(fold(component.local_name) == fold(fragment.rpartition(":")[2]))


def _path(chain: Chain) -> str:
    return "".join(f"/{element.local_name}" for element in chain)
