"""The ids of `check`'s findings. Scripts depend on them, so they never change."""

from collections.abc import Iterable
from typing import Literal

from ari_cli.support.errors import AriError

Severity = Literal["error", "warning"]
RuleId = Literal[
    "field-gone",
    "type-mismatch",
    "enum-mismatch",
    "required-mismatch",
    "limit-mismatch",
    "meaning-mismatch",
    "required-unfilled",
    "cannot-apply",
    "example-mismatch",
    "source-undecided",
    "unreviewed",
]
SEVERITIES: dict[RuleId, Severity] = {
    "field-gone": "error",
    "type-mismatch": "error",
    "enum-mismatch": "error",
    "required-mismatch": "error",
    "limit-mismatch": "error",
    "meaning-mismatch": "error",
    "required-unfilled": "error",
    "cannot-apply": "error",
    "example-mismatch": "error",
    "source-undecided": "warning",
    "unreviewed": "warning",
}


def failing_rules(choices: Iterable[str]) -> set[RuleId]:
    """Each choice lists ids and levels, separated by commas. A level includes the graver one."""
    groups: dict[str, set[RuleId]] = {
        "warning": set(SEVERITIES),
        "error": {rule for rule, severity in SEVERITIES.items() if severity == "error"},
        "never": set(),
    }
    groups |= {rule: {rule} for rule in SEVERITIES}
    rules: set[RuleId] = set()
    for word in (word.strip().lower() for choice in choices for word in choice.split(",")):
        if word not in groups:
            raise AriError(f"--fail-on {word!r} is no level or finding; use {', '.join(groups)}")
        rules |= groups[word]
    return rules
