"""A schema's fields, found by the paths that a mapping names."""

from collections.abc import Iterable, Sequence

from ari_cli.schema.fields import Field, FieldIndex, Side


class Fields(FieldIndex):
    def __init__(self, fields: Sequence[Field], side: Side) -> None:
        super().__init__(fields, side)
        self.fields = fields

    def get(self, path: str | None) -> Field | None:
        if path is None:
            return None
        position = self.find(path)
        return None if position is None else self.fields[position]

    def above(self, paths: Iterable[str | None]) -> set[str]:
        """The paths of the containers that hold any of these fields."""
        containers: set[str] = set()
        for field in map(self.get, paths):
            while field is not None and field.parent not in containers:
                containers.add(field.parent)
                field = self.get(field.parent) if field.parent in self.positions else None
        return containers
