"""`ari evaluate`."""

from ari_cli.api.guard import OutputGuard
from ari_cli.artifacts.gold import Judged, gold_of
from ari_cli.artifacts.mapping import Mapping, read_mapping
from ari_cli.artifacts.mapping_rows import Same
from ari_cli.checking import evaluation
from ari_cli.schema.tree import Trees
from ari_cli.support.files import STANDARD_STREAM, FileName, refuse_sharing_stdin


def evaluate(
    mapping: Mapping | FileName,
    gold: Mapping | FileName,
    output: FileName | None = None,
    *,
    judged: Judged = "all",
) -> evaluation.Evaluation:
    """The metrics and the errors, which are also written to `output`, if given."""
    files = [given for given in (mapping, gold) if not isinstance(given, Mapping)]
    refuse_sharing_stdin(*files)
    guard = OutputGuard(output, reads=files)
    proposed = _opened(mapping, guard)
    result = evaluation.evaluate(proposed, gold_of(_opened(gold, guard), judged), _schemas(proposed, guard))
    guard.write(output, (row.line() for row in [result.metrics, *result.errors]))
    return result


def _schemas(mapping: Mapping, guard: OutputGuard) -> Trees | None:
    """Only under a same row do the rows not tell all."""
    header = mapping.header
    names = header.source_schema or STANDARD_STREAM, header.target_schema or STANDARD_STREAM
    if STANDARD_STREAM in names or not any(isinstance(row, Same) for row in mapping.rows):
        return None
    source, target = (guard.schemas.read(name, **header.reading()) for name in names)
    return {"source": source.fields, "target": target.fields}


def _opened(given: Mapping | FileName, guard: OutputGuard) -> Mapping:
    mapping = given if isinstance(given, Mapping) else read_mapping(given)
    guard.protect_header(mapping.header)
    return mapping
