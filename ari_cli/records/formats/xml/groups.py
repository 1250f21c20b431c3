"""The items of a repeated sequence, which have no element around them."""

from ari_cli.records.formats.xml.names import Element, local_name
from ari_cli.records.formats.xml.shapes import Shape


def runs_of(elements: list[Element], shape: Shape) -> list[list[Element]]:
    """The elements of a repeated sequence, cut where it starts again."""
    ranks = {member: rank for rank, member in enumerate(shape.members.values())}
    runs: list[list[Element]] = []
    seen: set[str] = set()
    last = None
    for element in elements:
        member = shape.elements.get(element.tag) or shape.elements[local_name(element.tag)]
        is_again = member.key in seen and not member.repeats
        goes_back = last is not None and ranks[member] < ranks[last] and shape.required <= seen
        may_alternate = last is not None and last.repeats and member.repeats
        if last is None or is_again or (goes_back and (member.key in shape.required or not may_alternate)):
            runs.append([])
            seen = set()
        runs[-1].append(element)
        seen.add(member.key)
        last = member
    return runs
