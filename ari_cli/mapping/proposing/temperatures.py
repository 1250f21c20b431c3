"""Temperatures, which no scale converts, since their zeros differ."""

from ari_cli.artifacts.mapping_rows import Computed
from ari_cli.mapping.proposing.revision import Revision
from ari_cli.meaning.reading import meaning_of
from ari_cli.schema.fields import Field, own_types

_FORMULAS = {
    ("degree_Celsius", "degree_Fahrenheit"): "degrees * 9 / 5 + 32",
    ("degree_Celsius", "kelvin"): "degrees + 273.15",
    ("kelvin", "degree_Celsius"): "degrees - 273.15",
    ("kelvin", "degree_Fahrenheit"): "degrees * 9 / 5 - 459.67",
    ("degree_Fahrenheit", "degree_Celsius"): "(degrees - 32) * 5 / 9",
    ("degree_Fahrenheit", "kelvin"): "(degrees + 459.67) * 5 / 9",
}


def propose_temperatures(revision: Revision) -> None:
    for match in revision.matches:
        source, target = revision.sources.get(match.source), revision.targets.get(match.target)
        if source is None or target is None or not (given := _scale_of(source)):
            continue
        formula = _FORMULAS.get((given, _scale_of(target)))
        if formula is None or not revision.is_open("target", match.target):
            continue
        note = "the two scales of temperature have different zeros; for a difference, leave the offset out"
        if own_types(target) == {"integer"}:
            formula, note = f"round({formula})", f"{note}. The result is rounded"
        elif given == "degree_Fahrenheit":  # ninths have no end
            formula, note = f"round({formula}, 2)", f"{note}. The result is rounded"
        inputs = {"degrees": match.source}
        revision.propose(
            [Computed(target=match.target, inputs=inputs, compute=formula, status="needs-review", note=note)]
        )


def _scale_of(field: Field) -> str:
    if not field.types or not own_types(field) <= {"integer", "number"}:
        return ""
    units = meaning_of(field).units
    return units[0].name if len(units) == 1 and units[0].per is None else ""
