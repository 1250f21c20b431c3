"""The options of `ari apply`."""

from collections.abc import Sequence
from dataclasses import dataclass

from ari_cli.api.saved_mapping import PlanOptions
from ari_cli.outputs.writer import Formulas
from ari_cli.records.known_formats import FormatName


@dataclass(frozen=True)
class ApplyOptions(PlanOptions):
    format: FormatName | None = None
    delimiter: str | None = None
    jobs: int = 1  # more than one starts processes
    encoding: str | None = None
    decimal: str | None = None
    nulls: Sequence[str] = ()
    allow_missing_columns: bool = False
    to: str | None = None  # the format of the output, where its name does not tell
    formulas: Formulas = "reject"  # what becomes of text in a CSV that a spreadsheet would run
