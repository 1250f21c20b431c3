"""What a migration needs to know about the fields of a schema."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from ari_cli.schema.fields import Field, FieldIndex, Side
from ari_cli.schema.paths import Step, Wildcard, parse_path
from ari_cli.support.errors import AriError

Steps = tuple[Step, ...]


class Tree:
    """The fields of one schema, by their steps."""

    def __init__(self, fields: Sequence[Field], side: Side) -> None:
        self._index = FieldIndex(fields, side)
        self.steps = [parse_path(field.path) for field in fields]
        self.at = dict(zip(self.steps, fields, strict=True))

    @cached_property
    def _children(self) -> dict[Steps, dict[Step, None]]:
        children: dict[Steps, dict[Step, None]] = defaultdict(dict)
        for steps in self.steps:
            for depth in reversed(range(len(steps))):
                known = steps[:depth] in children
                children[steps[:depth]][steps[depth]] = None
                if known:
                    break
        return dict(children)

    def find(self, path: str) -> Steps | None:
        position = self._index.find(path)
        return None if position is None else self.steps[position]

    def require(self, path: str) -> Steps:
        """Raises ValueError, with the nearest path."""
        try:
            return self.find(path) or self.steps[self._index.require(path, "")]
        except AriError as error:
            raise ValueError(str(error).removeprefix(": ")) from None

    def children(self, steps: Steps) -> list[Step]:
        """The steps that lead on from here, in schema order."""
        return list(self._children.get(steps, ()))

    def required(self, steps: Steps) -> list[Step]:
        fields = ((step, self.at.get((*steps, step))) for step in self.children(steps))
        return [step for step, field in fields if field and field.required and not isinstance(step, Wildcard)]

    def is_container(self, steps: Steps) -> bool:
        return steps in self._children or bool({"object", "array"} & set(self.at[steps].types))

    @property
    def is_list(self) -> bool:
        return self.children(()) == [Wildcard.ITEMS]
