"""A mapping in the formats of other tools."""

import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, Literal

from ari_cli.api.guard import OutputGuard
from ari_cli.api.saved_mapping import PlanOptions, SavedMapping
from ari_cli.artifacts.mapping import Mapping
from ari_cli.export.languages import JQ, JSONATA
from ari_cli.export.programs import render_program
from ari_cli.export.tables import render_csv, render_sssom
from ari_cli.support.errors import AriError, Warn, once_each
from ari_cli.support.files import FileName
from ari_cli.support.progress import Progress, no_progress

if TYPE_CHECKING:
    from ari_cli.review.preview import Preview

ExportFormat = Literal["jq", "jsonata", "sssom", "csv", "html"]


def export_mapping(
    mapping: Mapping | FileName,
    to: ExportFormat,
    output: FileName | None = None,
    *,
    options: PlanOptions | None = None,
    model: FileName | None = None,  # for the reasons of the HTML report
    show_values: FileName | None = None,  # source records, some of whose values the HTML report then holds
    warn: Warn = warnings.warn,
    progress: Progress = no_progress,
) -> str:
    """The text of the export, which is also written to `output`, if given; `-` is standard output."""
    formats: dict[ExportFormat, Callable[[SavedMapping], str]] = {
        "jq": lambda saved: render_program(saved.plan(), JQ),
        "jsonata": lambda saved: render_program(saved.plan(), JSONATA),
        "sssom": lambda saved: render_sssom(saved.mapping),
        "csv": lambda saved: render_csv(saved.mapping),
        "html": lambda saved: _report(saved, model, show_values, progress),
    }
    if to not in formats:
        raise AriError(f"{to!r} is no export format; use one of {', '.join(formats)}")
    if show_values is not None and to != "html":
        raise AriError("only the page shows values; pass --to html, or leave --show-values out")
    guard = OutputGuard(output, reads=[model, show_values])
    text = formats[to](SavedMapping(mapping, options or PlanOptions(), once_each(warn), guard))
    guard.write(output, [text])
    return text


def _report(saved: SavedMapping, model: FileName | None, records: FileName | None, progress: Progress) -> str:
    """A report is still of use when samples, hints or memory are out of reach."""
    from ari_cli.api.rescoring import rescorer_for
    from ari_cli.review.page import render_report

    mapping, explainer = saved.mapping, None
    sources, targets = saved.source.fields, saved.target.fields
    preview = None if records is None else _preview(saved, records)
    try:
        rescorer = rescorer_for(mapping, saved.options, model, saved.warn, progress, saved.guard.schemas.read)
        explainer = rescorer.explainer(mapping)
    except AriError as error:
        if model is not None:
            raise
        saved.warn(f"the report gives no reasons, since the schemas cannot be scored again: {error}")
    return render_report(mapping, sources, targets, explainer, preview)


def _preview(saved: SavedMapping, records: FileName) -> "Preview":
    from ari_cli.review.preview import Preview

    return Preview(saved.source_sampled_from(records), saved.target.fields)
