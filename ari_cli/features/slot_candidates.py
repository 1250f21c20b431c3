"""The candidates of two schemas that have slots."""

import numpy as np

from ari_cli.features.slots import Slotted
from ari_cli.support.arrays import Indexes, unique_pairs


def with_slot_candidates(candidates: Indexes, given: Indexes, source: Slotted, target: Slotted) -> Indexes:
    if not (source.allowed or target.allowed):
        return candidates
    sources, targets = source.fields, target.fields
    # A field that plainly names one kind does not mean every element, and that rival would cost it its lead.
    past_sources, past_targets = _whole_lists(source), _whole_lists(target)
    kept = given.tolist()
    for one, other in candidates.tolist():
        first, second = sources[one], targets[other]
        is_passed_over = (first.path, second.path) in past_sources or (
            second.path,
            first.path,
        ) in past_targets
        if not (first.slot_in or second.slot_in or is_passed_over):
            kept.append((one, other))
    kept += [(sources.positions[slot], targets.positions[other]) for slot, other in source.allowed]
    kept += [(sources.positions[other], targets.positions[slot]) for slot, other in target.allowed]
    return unique_pairs(np.array(kept, np.intp))


def _whole_lists(side: Slotted) -> set[tuple[str, str]]:
    """Each field that plainly names a slot, paired with the slot's list and with all that lies in it."""
    fields = side.fields
    lists = {(fields[fields.positions[slot]].slot_in or "", other) for slot, other in side.plain}
    return {
        (path, other)
        for whole, other in lists
        for path in (whole, *(field.path for field in fields.descendants(whole)))
    }
