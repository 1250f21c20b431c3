"""`ari evaluate`."""

from ari_cli.api.guard import OutputGuard
from ari_cli.artifacts.gold import Judged, gold_of
from ari_cli.artifacts.mapping import Mapping, read_mapping
from ari_cli.checking import evaluation
from ari_cli.support.files import FileName, refuse_sharing_stdin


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
    result = evaluation.evaluate(_opened(mapping, guard), gold_of(_opened(gold, guard), judged))
    guard.write(output, (row.line() for row in [result.metrics, *result.errors]))
    return result


def _opened(given: Mapping | FileName, guard: OutputGuard) -> Mapping:
    mapping = given if isinstance(given, Mapping) else read_mapping(given)
    guard.protect_header(mapping.header)
    return mapping
