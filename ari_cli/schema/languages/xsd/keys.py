"""Keys and key references, as words for the fields that they name."""

import re
from typing import Any

from ari_cli.records.formats.xml.names import local_name

_LAST_NAME = re.compile(r"[\w.-]+$")
_WORDS = {"key": "Primary key.", "unique": "Unique."}


def key_notes(model: Any) -> dict[tuple[int, str], str]:
    """By the id of an element's type, and the name of its child or attribute."""
    notes: dict[tuple[int, str], str] = {}
    for _, rule in sorted(model.maps.identities.items()):
        if getattr(rule, "selector", None) is None:
            continue
        referred = getattr(getattr(rule, "refer", None), "selector", None)
        words = _WORDS.get(local_name(rule.elem.tag)) or (referred and f"Refers to {_last_name(referred)}.")
        for field in rule.fields:
            if words and "/" not in field.path.removeprefix("./"):
                notes |= {(id(element.type), _last_name(field)): words for element in rule.elements}
    return notes


def _last_name(selector: Any) -> str:
    found = _LAST_NAME.search(selector.path)
    return found[0] if found else ""
