"""The inputs of a person's computed rows, which the solver takes for free fields."""

from ari_cli.artifacts.mapping_rows import Computed, Unmatched
from ari_cli.mapping.proposing.revision import Revision, is_likely


def spare_computed_inputs(revision: Revision) -> None:
    """An input may have a match as well, as a currency often has. It needs no long shot."""
    inputs = {path for row in revision.rows if isinstance(row, Computed) for path in row.inputs.values()}
    for match in revision.matches if inputs else ():
        is_read = match.source in inputs or not inputs.isdisjoint(revision.sources.above([match.source]))
        if is_read and not is_likely(match) and not revision.is_settled(match):
            revision.replace(match, Unmatched(source=None, target=match.target, status="confident"))
