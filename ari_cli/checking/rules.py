"""The ids of `check`'s findings. Scripts depend on them, so they never change."""

from collections.abc import Iterable
from typing import Literal, get_args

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
_WARNINGS = "source-undecided", "unreviewed"
SEVERITIES: dict[RuleId, Severity] = {
    rule: "warning" if rule in _WARNINGS else "error" for rule in get_args(RuleId)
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
