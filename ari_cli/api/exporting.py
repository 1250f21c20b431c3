"""A mapping in the formats of other tools."""

import warnings
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Literal

from ari_cli.api.saved_mapping import MigrationInputs, PlanOptions
from ari_cli.artifacts.mapping import Mapping
from ari_cli.export.languages import JQ, JSONATA
from ari_cli.export.programs import render_program
from ari_cli.export.tables import render_csv, render_sssom
from ari_cli.schema.fields import SIDES
from ari_cli.schema.reader import Schema, read_schema
from ari_cli.support.errors import AriError, Warn
from ari_cli.support.files import FileName, open_output, refuse_overwriting
from ari_cli.support.progress import Progress, no_progress

ExportFormat = Literal["jq", "jsonata", "sssom", "csv", "html"]


def export_mapping(
    mapping: Mapping | FileName,
    to: ExportFormat,
    output: FileName | None = None,
    *,
    options: PlanOptions | None = None,
    model: FileName | None = None,  # for the reasons of the HTML report
    warn: Warn = warnings.warn,
    progress: Progress = no_progress,
) -> str:
    """The text of the export, which is also written to `output`, if given; `-` is standard output."""
    formats: dict[ExportFormat, Callable[[MigrationInputs], str]] = {
        "jq": lambda inputs: render_program(inputs.plan(), JQ),
        "jsonata": lambda inputs: render_program(inputs.plan(), JSONATA),
        "sssom": lambda inputs: render_sssom(inputs.mapping),
        "csv": lambda inputs: render_csv(inputs.mapping),
        "html": lambda inputs: _report(inputs, model, progress),
    }
    if to not in formats:
        raise AriError(f"{to!r} is no export format; use one of {', '.join(formats)}")
    inputs = MigrationInputs(mapping, options or PlanOptions(), warn)
    text = formats[to](inputs)
    if output is not None:
        refuse_overwriting(output, *inputs.files(), model, inputs.mapping.header.hints)
        with open_output(output) as stream:
            stream.write(text.encode())
    return text


def _report(inputs: MigrationInputs, model: FileName | None, progress: Progress) -> str:
    """A report is still of use when samples, hints or memory are out of reach."""
    from ari_cli.api.reopening import reopened
    from ari_cli.review.page import render_report

    mapping, explainer = inputs.mapping, None
    known = {str(inputs.schema_argument(side)): getattr(inputs, side) for side in SIDES}

    def read(argument: str, **options: Any) -> Schema:
        schema: Schema = known[argument] if options["samples"] is None else read_schema(argument, **options)
        return replace(
            schema, warnings=tuple(text for text in schema.warnings if text not in known[argument].warnings)
        )

    try:
        explainer = reopened(mapping, inputs.options, model, inputs.warn, progress, read).explainer(mapping)
    except AriError as error:
        if model is not None:
            raise
        inputs.warn(f"the report gives no reasons, since the schemas cannot be scored again: {error}")
    return render_report(mapping, inputs.source.fields, inputs.target.fields, explainer)
