"""Crosswalk files: several systems that model one domain, with a key for what each field means.

`== Name` starts a system. Each further line is `key|path|type|description|values`.
The README in training/crosswalks says what each part holds.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ari_cli.artifacts.gold import gold_of_pairs
from ari_cli.schema.reader import schema_from_document
from ari_cli.support.errors import AriError
from ari_cli.support.files import read_text
from ari_cli.training.data.corpus import Case
from ari_cli.training.data.outline import Outline, corresponding

_TYPES = {
    "s": {"type": "string"},
    "i": {"type": "integer"},
    "n": {"type": "number"},
    "b": {"type": "boolean"},
    "o": {"type": "object"},
    "d": {"type": "string", "format": "date"},
    "t": {"type": "string", "format": "date-time"},
}


def read_crosswalk(file: Path) -> list[Outline]:
    systems: list[Outline] = []
    for line in filter(str.strip, read_text(file).splitlines()):
        if line.startswith("=="):
            name = line.strip("= ")
            systems.append(Outline(name, keywords={"title": name}))
            continue
        if not systems or "|" not in line:
            raise AriError(f"{file}: not a crosswalk; give a folder of FAMILY/CASE/gold.jsonl instead")
        parts = [*line.split("|"), "", "", ""]  # the last three may be left out
        key, path, kind, description, values = parts[:5]
        node = systems[-1]
        for step in path.split("."):
            name = step.replace("[]", "")
            if name not in node.named_children():
                node.children.append(Outline(name, is_list=name != step))
            node = node.named_children()[name]
        node.meaning = None if key == "-" else key
        node.keywords = _keywords(kind, description, values)
    return systems


def crosswalk_cases(file: Path) -> Iterator[Case]:
    """Each system against the next but one, so that every system is a source once and a target once."""
    systems = read_crosswalk(file)
    schemas = [schema_from_document(system.document()) for system in systems]
    for one in range(len(systems)):
        other = (one + 2) % len(systems)
        pairs = corresponding(systems[one], systems[other])
        if pairs:
            gold = gold_of_pairs(pairs)
            source, target = systems[one], systems[other]
            rest = [system for system in systems if system is not source and system is not target]
            memories = (
                [corresponding(partner, target) for partner in rest],
                [corresponding(source, partner) for partner in rest],
                [leg for via in rest[:1] for leg in (corresponding(source, via), corresponding(via, target))],
            )
            yield Case(file.stem, f"{file.stem}/{one}", schemas[one], schemas[other], gold, memories)


def _keywords(kind: str, description: str, values: str) -> dict[str, Any]:
    keywords: dict[str, Any] = dict(_TYPES.get(kind, {}))
    if description:
        keywords["description"] = description
    if values:
        keywords["enum" if values[0] == "=" else "examples"] = values[1:].split(",")
    return keywords
