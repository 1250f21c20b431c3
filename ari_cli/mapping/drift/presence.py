"""Whether a required target can be left without a value."""

from collections.abc import Callable, Sequence
from functools import cache

from ari_cli.schema.fields import Field, Side, is_list
from ari_cli.schema.paths import Wildcard
from ari_cli.schema.tree import FieldTree


def _has_elements(field: Field, fields: FieldTree) -> bool:
    """Whether it is a list, or a map of objects."""
    return is_list(field) or fields.next_steps(fields.steps_of(field.path) or ()) == [Wildcard.VALUES]


class Presence:
    """`state` gives a field as it is now, or as it was."""

    def __init__(
        self,
        pairs: Sequence[tuple[Field, Field]],
        sources: FieldTree,
        targets: FieldTree,
        state: Callable[[Side, Field], Field],
    ) -> None:
        self._pairs, self._sources, self._targets, self._state = pairs, sources, targets, state
        self._is_sole_origin = cache(self._all_come_from)

    def may_lack(self, source: Field, target: Field) -> bool:
        """Whether a valid record can lack the source while the object that requires the target is made."""
        if not self._state("target", target).required:
            return False
        if self._targets.children(target.path) and not is_list(target):
            return False  # a required object is made empty
        # The nearest container that is not always made.
        above = (self._state("target", field) for field in self._targets.ancestors(target.path))
        holder = next((field for field in above if self._repeats(field) or not field.required), None)
        repeats = holder is not None and self._repeats(holder)
        for link in self._optional_links(source, up_to_list=repeats):
            if holder is None or not self._is_sole_origin(link.path, holder.path):
                return True
            if repeats and any(
                _has_elements(field, self._sources) for field in self._sources.ancestors(link.path)
            ):
                return True  # an element is made for each of the source's, however empty
        return False

    def _repeats(self, target: Field) -> bool:
        return _has_elements(target, self._targets)

    def _optional_links(self, source: Field, *, up_to_list: bool) -> list[Field]:
        """The source and the containers above it, where a record may leave them out."""
        links = [] if self._state("source", source).required else [source]
        for field in self._sources.ancestors(source.path):
            if up_to_list and _has_elements(field, self._sources):
                break
            container = self._state("source", field)
            if not container.required or "null" in container.types:
                links.append(field)
        return links

    def _all_come_from(self, link: str, holder: str) -> bool:
        """If so, the holder is not made when the link is absent."""
        inside = {field.path for field in self._targets.descendants(holder)}
        origins = {link, *(field.path for field in self._sources.descendants(link))}
        return all(source.path in origins for source, target in self._pairs if target.path in inside)
