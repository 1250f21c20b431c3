"""A mapping in the formats of other tools."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Literal

from ari_cli.artifacts.mapping import Mapping
from ari_cli.errors import AriError, Warn
from ari_cli.files import FileName, open_output, refuse_overwriting
from ari_cli.migration.exports.languages import JQ, JSONATA
from ari_cli.migration.exports.programs import render_program
from ari_cli.migration.exports.tables import render_csv, render_sssom
from ari_cli.migration.inputs import MigrationInputs, PlanOptions

if TYPE_CHECKING:
    from ari_cli.curation.explanation import Explainer

ExportFormat = Literal["jq", "jsonata", "sssom", "csv", "html"]
Explain = Callable[[MigrationInputs], "Explainer | None"]


def _html(inputs: MigrationInputs, explain: Explain | None = None) -> str:
    from ari_cli.curation.report import render_report

    return render_report(
        inputs.mapping, inputs.source.fields, inputs.target.fields, explain(inputs) if explain else None
    )


_FORMATS: dict[ExportFormat, Callable[[MigrationInputs], str]] = {
    "jq": lambda inputs: render_program(inputs.plan(), JQ),
    "jsonata": lambda inputs: render_program(inputs.plan(), JSONATA),
    "sssom": lambda inputs: render_sssom(inputs.mapping),
    "csv": lambda inputs: render_csv(inputs.mapping),
    "html": _html,
}


def export_mapping(
    mapping: Mapping | FileName,
    to: ExportFormat,
    output: FileName | None = None,
    *,
    options: PlanOptions | None = None,
    explain: Explain | None = None,  # where the HTML report gets its reasons
    warn: Warn = warnings.warn,
) -> str:
    """The text of the export, which is also written to `output`, if given; `-` is standard output."""
    if to not in _FORMATS:
        raise AriError(f"{to!r} is no export format; use one of {', '.join(_FORMATS)}")
    inputs = MigrationInputs(mapping, options or PlanOptions(), warn)
    text = (_FORMATS | {"html": partial(_html, explain=explain)})[to](inputs)
    if output is not None:
        refuse_overwriting(output, *inputs.files())
        with open_output(output) as stream:
            stream.write(text.encode())
    return text
