"""Keywords that ari does not reason about. They are noted so that `check` sees them change."""

import hashlib
import json
from typing import Any

_KEYWORDS = ("minProperties", "maxProperties", "propertyNames", "dependentRequired", "contains", "not")
# Where an object has fields, those say the same.
OF_WHOLE_OBJECTS = ("required", "additionalProperties")
_LONGEST_VALUE = 60


def other_rules(keywords: dict[str, Any]) -> tuple[tuple[str, str], ...]:
    rules = [(keyword, _brief(keywords[keyword])) for keyword in _KEYWORDS if keyword in keywords]
    if "properties" not in keywords:
        if isinstance(required := keywords.get("required"), list):
            rules += [("required", _brief(name)) for name in required]
        if keywords.get("additionalProperties") is False:
            rules.append(("additionalProperties", "false"))
    return tuple(rules)


def _brief(value: Any) -> str:
    text = json.dumps(value, default=str, separators=(",", ":"))
    if len(text) <= _LONGEST_VALUE:
        return text
    return "sha256:" + hashlib.sha256(text.encode()).hexdigest()[:12]
