"""From a mapping, its records and its output to all that a migration needs."""

from ari_cli.api.apply_options import ApplyOptions
from ari_cli.api.record_source import source_of
from ari_cli.api.saved_mapping import SavedMapping
from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import Computed, Match, Same, constant_of
from ari_cli.migration.plan.compile import Plan
from ari_cli.migration.run.migrator import MigratorSetup
from ari_cli.outputs.known_writers import output_suffix
from ari_cli.outputs.writer import Output
from ari_cli.records.protocol import Opened
from ari_cli.schema.paths import ROOT
from ari_cli.schema.tree import FieldTree
from ari_cli.support.files import FileName, display_name
from ari_cli.values.absence import ABSENT


def migrator_setup(
    saved: SavedMapping,
    plan: Plan,
    opened: Opened,
    options: ApplyOptions,
    file: FileName,
    *,
    stop_at_reject: bool = False,
) -> MigratorSetup:
    name, target, header = (
        display_name(saved.schema_argument("target") or "the target"),
        saved.target,
        saved.mapping.header,
    )
    suffix = output_suffix(file, options.to)
    output = Output(
        display_name(file),
        suffix,
        target.fields,
        target.standalone(),
        target.name,
        options.formulas,
        target.original,
        _unfilled(saved.mapping, target.fields),
    )
    source = source_of(opened, saved, options)
    return MigratorSetup(
        plan, source, output, name, options.drop_unmapped, stop_at_reject, bool(header.each), header.group_by
    )


def _unfilled(mapping: Mapping, targets: FieldTree) -> frozenset[str]:
    if any(isinstance(row, Same) for row in mapping.rows):
        return frozenset()
    writers = [
        row for row in mapping.rows if isinstance(row, Match | Computed) or constant_of(row) is not ABSENT
    ]
    filled = {field.path for row in writers if (field := targets.get(getattr(row, "target", None)))}
    return frozenset(field.path for field in targets.children(ROOT)) - filled - targets.above(filled)
