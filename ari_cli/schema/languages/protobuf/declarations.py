"""The messages and enums of compiled files, with their comments."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from google.protobuf.descriptor_pb2 import (
    DescriptorProto,
    FileDescriptorProto,
)

# A comment's place is a path of field numbers in descriptor.proto, and of positions in their lists.
_MEMBERS = 2  # the fields of a message, or the values of an enum
_IN_FILE = {"message_type": 4, "enum_type": 5}
_IN_MESSAGE = {"nested_type": 3, "enum_type": 4}
_FOR_TOOLS = ("buf:lint:", "protolint:", "@gotags:", "@inject_tag:", "[#", "+kubebuilder:", "+optional")


class Declaration(NamedTuple):
    descriptor: Any  # of a message or an enum
    comment: str
    member_comments: list[str]

    @property
    def is_message(self) -> bool:
        return isinstance(self.descriptor, DescriptorProto)

    @property
    def is_map_entry(self) -> bool:
        return self.is_message and bool(self.descriptor.options.map_entry)


def declarations(file: FileDescriptorProto) -> dict[str, Declaration]:
    """By their full names, as in .shop.v1.Order."""
    comments = {
        tuple(place.path): _prose(f"{place.leading_comments}\n{place.trailing_comments}")
        for place in file.source_code_info.location
        if place.leading_comments or place.trailing_comments
    }
    found = {}
    for name, descriptor, path in _within(file, f".{file.package}" if file.package else "", ()):
        members = descriptor.field if isinstance(descriptor, DescriptorProto) else descriptor.value
        of_members = [comments.get((*path, _MEMBERS, position), "") for position in range(len(members))]
        found[name] = Declaration(descriptor, comments.get(path, ""), of_members)
    return found


def _within(holder: Any, scope: str, path: tuple[int, ...]) -> Iterator[tuple[str, Any, tuple[int, ...]]]:
    for attribute, number in (_IN_MESSAGE if path else _IN_FILE).items():
        for position, descriptor in enumerate(getattr(holder, attribute)):
            name, inner_path = f"{scope}.{descriptor.name}", (*path, number, position)
            yield name, descriptor, inner_path
            if isinstance(descriptor, DescriptorProto):
                yield from _within(descriptor, name, inner_path)


def _prose(comment: str) -> str:
    lines = (line.strip().lstrip("*/").strip() for line in comment.splitlines())
    return "\n".join(line for line in lines if not line.startswith(_FOR_TOOLS)).strip()
