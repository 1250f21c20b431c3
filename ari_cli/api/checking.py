"""`ari check`, for one mapping or for folders of them."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ari_cli.api.saved_mapping import MigrationInputs, PlanOptions
from ari_cli.artifacts.folders import mappings_in
from ari_cli.artifacts.mapping import Mapping
from ari_cli.checking.check import Finding, check_mapping
from ari_cli.schema.fields import Side
from ari_cli.schema.reader import Schema
from ari_cli.support.errors import AriError, Warn
from ari_cli.support.files import FileName, display_name, file_names, refuse_overwriting


def check(
    mapping: Mapping | FileName,
    *,
    source: FileName | None = None,
    target: FileName | None = None,
    ref_dirs: FileName | Sequence[FileName] = (),
    warn: Warn = warnings.warn,
) -> list[Finding]:
    """`ari check`, for one mapping."""
    return _findings(MigrationInputs(mapping, PlanOptions(source, target, file_names(ref_dirs)), warn))


@dataclass(frozen=True)
class Checked:
    file: str
    findings: Sequence[Finding] = ()
    error: str | None = None  # why it could not be checked


class _SharingInputs(MigrationInputs):
    """Many mappings lead to one schema, which is then read once."""

    def __init__(
        self, file: FileName, options: PlanOptions, warn: Warn, recent: dict[Side, tuple[object, Schema]]
    ) -> None:
        super().__init__(file, options, warn)
        self._recent = recent

    def _schema(self, side: Side) -> Schema:
        header = self.mapping.header
        request = self.schema_argument(side), header.ref_dirs, header.max_fields, header.delimiter
        if side not in self._recent or self._recent[side][0] != request:
            self._recent[side] = request, super()._schema(side)
        return self._recent[side][1]


def check_files(
    names: Sequence[FileName], options: PlanOptions, warn: Warn, output: FileName | None = None
) -> list[Checked]:
    """Mappings, or folders of them. One that cannot be read does not hide the others."""
    results = []
    recent: dict[Side, tuple[object, Schema]] = {}
    for name in dict.fromkeys(names):
        files: list[FileName] = [*mappings_in(name, needs_header=True)] if Path(name).is_dir() else [name]
        if not files:
            results.append(
                Checked(str(name), error=f"{name}: holds no mapping; `ari map -o FILE` writes one")
            )
        for file in files:
            try:
                inputs = _SharingInputs(file, options, warn, recent)
                findings = _findings(inputs)
            except AriError as error:
                named = str(error) if display_name(file) in str(error) else f"{display_name(file)}: {error}"
                results.append(Checked(display_name(file), error=named))
            else:
                refuse_overwriting(output, *inputs.files())
                results.append(Checked(display_name(file), findings))
    return results


def _findings(inputs: MigrationInputs) -> list[Finding]:
    file = "the mapping" if inputs.file is None else display_name(inputs.file)
    return check_mapping(inputs.mapping, inputs.source.fields, inputs.target.fields, file)
