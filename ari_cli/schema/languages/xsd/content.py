"""The content model of a complex type, in plain terms: which elements, how often, and in what order."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from xmlschema.validators import XsdAnyElement, XsdGroup

WILDCARD = "*"


@dataclass
class Particle:
    kind: str  # sequence, choice, element, or group: a repeated sequence that is read as a list of objects
    least: int = 1
    most: float = 1
    parts: list["Particle"] = field(default_factory=list)
    tag: str = ""  # of an element, a wildcard or a group
    declaration: Any = None

    def leaves(self) -> Iterator["Particle"]:
        if self.tag:
            yield self
        else:
            for part in self.parts:
                yield from part.leaves()

    def occurrences(self) -> dict[str, tuple[int, float]]:
        """How often each tag may occur, at least and at most."""
        if self.tag:
            return {self.tag: (self.least, self.most)}
        tables = [part.occurrences() for part in self.parts]
        found: dict[str, list[tuple[int, float]]] = {}
        for table in tables:
            for tag, counts in table.items():
                found.setdefault(tag, []).append(counts)
        totals = {}
        for tag, all_counts in found.items():
            leasts, mosts = zip(*all_counts, strict=True)
            if self.kind == "choice":
                least, most = min(leasts) if len(leasts) == len(tables) else 0, max(mosts)
            else:
                least, most = sum(leasts), sum(mosts)
            totals[tag] = least * self.least, most * self.most
        return totals

    @property
    def may_be_empty(self) -> bool:
        if not self.least:
            return True
        if self.tag:
            return False
        if self.kind == "choice" and self.parts:
            return any(part.may_be_empty for part in self.parts)
        return all(part.may_be_empty for part in self.parts)

    def has_plain_order(self) -> bool:
        """Whether it is right to write the elements name by name."""
        tags = [leaf.tag for leaf in self.leaves()]
        return len(tags) == len(set(tags)) and not self._interleaves(repeats=False)

    def _interleaves(self, *, repeats: bool) -> bool:
        repeats = repeats or self.most > 1
        if self.tag:
            return False
        return (repeats and _keeps_together(self)) or any(
            part._interleaves(repeats=repeats) for part in self.parts
        )

    def as_json(self, keys: dict[str, str]) -> dict[str, Any]:
        what: Any = (
            {"key": keys[self.tag]} if self.tag else {self.kind: [part.as_json(keys) for part in self.parts]}
        )
        return {**what, "min": self.least, "max": None if self.most == math.inf else self.most}

    def plain_choices(self) -> Iterator[tuple[list[str], bool]]:
        """The tags of each choice between single elements, and whether it may be left out."""
        if self.tag or self.most != 1:
            return
        if self.kind == "choice" and len(self.parts) > 1 and all(part.tag for part in self.parts):
            yield [part.tag for part in self.parts], self.may_be_empty
        elif self.kind == "sequence" or len(self.parts) == 1:
            for part in self.parts:
                yield from (
                    (tags, is_optional or not self.least) for tags, is_optional in part.plain_choices()
                )


def content_of(kind: Any) -> Particle:
    if not isinstance(getattr(kind, "content", None), XsdGroup):
        return Particle("sequence")
    content = _particle(kind.content)
    if (open_content := getattr(kind, "open_content", None)) is not None and open_content.mode != "none":
        content = Particle("sequence", parts=[content, Particle("element", 0, math.inf, tag=WILDCARD)])
    return _grouped(content, Counter(leaf.tag for leaf in content.leaves()), 1)


def _particle(item: Any) -> Particle:
    least, most = item.min_occurs, math.inf if item.max_occurs is None else item.max_occurs
    if isinstance(item, XsdGroup):
        parts = [_particle(part) for part in item if part.max_occurs != 0]
        if item.ref is not None and len(item) == 1 and item[0] is item.ref:
            return Particle("sequence", least, most, parts)
        return Particle("choice" if item.model == "choice" else "sequence", least, most, parts)
    if isinstance(item, XsdAnyElement):
        return Particle("element", least, most, tag=WILDCARD)
    elements = _standing_for(item)
    if len(elements) == 1:
        return Particle("element", least, most, tag=elements[0].name, declaration=elements[0])
    parts = [Particle("element", tag=element.name, declaration=element) for element in elements]
    return Particle("choice", least, most, parts)


def _standing_for(element: Any) -> list[Any]:
    """The element and the members of its substitution group, less the abstract ones."""
    head = element.ref
    if head is None:
        return [element]
    members = sorted({member.name: member for member in head.iter_substitutes()}.items())
    is_only_a_head = head.abstract or (bool(members) and getattr(head.type, "abstract", False))
    substitutes = [member for _, member in members]
    return substitutes if is_only_a_head else [element, *substitutes]


def _keeps_together(particle: Particle) -> bool:
    """A sequence whose parts are all optional is how many authors say "in any order"."""
    return (
        particle.kind == "sequence"
        and len(particle.parts) > 1
        and not all(part.may_be_empty for part in particle.parts)
    )


def _grouped(particle: Particle, uses: Counter[str], outer_most: float) -> Particle:
    """In `(key, value)*`, a list for each name would lose which value belongs to which key."""
    if particle.tag:
        return particle
    own = Counter(leaf.tag for leaf in particle.leaves())
    is_apart = all(uses[tag] == count for tag, count in own.items()) and WILDCARD not in own
    if particle.most * outer_most > 1 and _keeps_together(particle) and len(own) > 1 and is_apart:
        once = replace(particle, least=1, most=1)
        return Particle("group", particle.least, particle.most, [once], tag="+".join(own))
    return replace(
        particle, parts=[_grouped(part, uses, particle.most * outer_most) for part in particle.parts]
    )
