"""For matching: two names that differ only in a unit or a negation are about the same thing."""

from collections import defaultdict
from collections.abc import Hashable

from ari_cli.language.words import squashed
from ari_cli.meaning.reading import meaning_of
from ari_cli.meaning.senses import flag_topic, sense_of
from ari_cli.meaning.stated_units import stated_units, subject_of
from ari_cli.schema.fields import Field
from ari_cli.schema.tree import FieldTree


def named_alike(sources: FieldTree, targets: FieldTree) -> FieldTree:
    """The sources, where `weight_lbs` goes by the name of the target's `weightKg`.

    A field keeps its name if the other schema has a namesake, or if it is unclear which name to take.
    """
    source_names, target_names = _names_by_topic(sources), _names_by_topic(targets)
    borrowed = {}
    for topic, own in source_names.items():
        theirs = target_names.get(topic, set())
        if len(own) == len(theirs) == 1 and set(map(squashed, own)) != set(map(squashed, theirs)):
            borrowed[topic] = next(iter(theirs))
    if not borrowed:
        return sources
    return FieldTree(
        field.model_copy(update={"name": name}) if (name := borrowed.get(_topic(field))) else field
        for field in sources
    )


def _names_by_topic(fields: FieldTree) -> dict[Hashable, set[str]]:
    names = defaultdict(set)
    for field in fields:
        if (topic := _topic(field)) is not None:
            names[topic].add(field.name)
    return names


def _topic(field: Field) -> Hashable | None:
    """What is left of a name without its unit or its negation."""
    meaning = meaning_of(field)
    if meaning.is_flag:
        return flag_topic(sense_of(field.name)) or None
    if stated_units(field.name, "", "") and len(units := meaning.units) == 1:
        subject = subject_of(field.name)
        return (subject, units[0].dimension) if subject else None
    return None
