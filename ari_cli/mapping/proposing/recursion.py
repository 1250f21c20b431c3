"""Two recursive fields under any names, such as `children` and `subnodes`, whose containers correspond."""

from ari_cli.artifacts.mapping_rows import Match
from ari_cli.mapping.proposing.revision import Revision
from ari_cli.schema.fields import RECURSIVE, Field, Side
from ari_cli.schema.paths import ROOT

_NOTE = "each is the only field left that repeats its container"


def propose_recursion(revision: Revision) -> None:
    """The model sees nothing inside a recursive field, so it has only the names to go by."""
    containers = [(ROOT, ROOT), *((match.source, match.target) for match in revision.matches)]
    for above_source, above_target in containers:
        sources = _left_over(revision, "source", above_source)
        targets = _left_over(revision, "target", above_target) if len(sources) == 1 else []
        if len(targets) == 1 and ("array" in sources[0].types) == ("array" in targets[0].types):
            source, target = sources[0].path, targets[0].path
            if (source, target) not in revision.banned:
                revision.propose([Match(source=source, target=target, status="needs-review", note=_NOTE)])


def _left_over(revision: Revision, side: Side, container: str) -> list[Field]:
    return [
        field
        for field in revision.trees[side].children(container)
        if field.unexpanded == RECURSIVE
        and any(repeat.place.removesuffix("[*]") == container for repeat in field.repeats)
        and revision.is_open(side, field.path)
        and not revision.matches_of(side, field.path)
    ]
