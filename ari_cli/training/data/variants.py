"""Other versions of a case, which teach what published mappings seldom show."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from copy import deepcopy
from dataclasses import replace
from random import Random

from rapidfuzz import fuzz

from ari_cli.artifacts.common import PathPair
from ari_cli.artifacts.gold import gold_of_pairs
from ari_cli.language.words import split_words, squashed
from ari_cli.schema.fields import Field
from ari_cli.schema.paths import ROOT, child_path
from ari_cli.schema.reader import Schema, schema_from_document
from ari_cli.schema.tree import FieldTree
from ari_cli.training.data.corpus import Case
from ari_cli.training.data.outline import corresponding, outline_of
from ari_cli.training.data.renaming import CASES

_UNLIKE_SHARE = 0.15
_LONE_FIELDS = 0, 1, 1, 1, 1, 2, 2, 3, 6


def shuffled(case: Case, random: Random) -> Case:
    """The target's fields in any order, which then says nothing."""
    children = defaultdict(list)
    for field in case.target.fields:
        children[field.parent].append(field)

    def below(parent: str) -> Iterator[Field]:
        for field in random.sample(children[parent], len(children[parent])):
            yield field
            yield from below(field.path)

    return replace(case, target=replace(case.target, fields=FieldTree(below(ROOT))))


def excerpt(case: Case, random: Random) -> Case:
    """A few of its matches, and a few fields without one: small schemas, with no context to lean on."""
    # Two fields that are merely left over must not look like a match. So few of the matches have unlike
    # names, and mostly both sides have fields to spare.
    known = sorted(case.gold.pairs)
    known = [pair for pair in known if _are_alike(case, pair) or random.random() < _UNLIKE_SHARE] or known
    pairs = random.sample(known, min(len(known), random.choice([1, 2, 4, 8])))
    usual = random.choice(_LONE_FIELDS)

    def cut(schema: Schema, end: int) -> Schema:
        fields, matched = schema.fields, [pair[end] for pair in pairs]
        others = [each.path for each in fields if not (fields.children(each.path) or each.path in matched)]
        count = random.choice([usual, usual, usual, 0, 1, 2])
        return _with_only(schema, matched + random.sample(others, min(len(others), count)))

    source, target = cut(case.source, 0), cut(case.target, 1)
    kept = [
        (one, other)
        for one, other in case.gold.pairs
        if one in source.fields.positions and other in target.fields.positions
    ]
    return replace(case, source=source, target=target, gold=gold_of_pairs(kept))


def _are_alike(case: Case, pair: PathPair) -> bool:
    sides = zip((case.source.fields, case.target.fields), pair, strict=True)
    one, other = (squashed(fields[fields.positions[path]].name) for fields, path in sides)
    return fuzz.partial_ratio(one, other) >= 75


def _with_only(schema: Schema, paths: Collection[str]) -> Schema:
    kept = {*paths, *schema.fields.above(paths)}
    return replace(schema, fields=FieldTree(field for field in schema.fields if field.path in kept))


def against_itself(case: Case, random: Random) -> Case:
    """The source with a copy of itself, where some fields have a sibling that is spelled nearly the same."""
    outline = outline_of(case.source.fields, case.source.name)
    for node in list(outline.walk()):
        for child in list(node.children):
            name = CASES[random.choice(sorted(CASES))](split_words(child.name))
            is_new = name.upper() not in {sibling.name.upper() for sibling in node.children}
            if name and is_new and not child.children and random.random() < 0.4:
                node.children.append(replace(child, name=name, meaning=f"{child.meaning} again"))
    copy = deepcopy(outline)
    if random.random() < 0.5:
        for node in copy.walk():
            node.name = node.name.upper()
    source, target = (schema_from_document(each.document()) for each in (outline, copy))
    gold = gold_of_pairs(corresponding(outline, copy))
    return shuffled(replace(case, source=source, target=target, gold=gold), random)


def with_foreign_subtree(case: Case, stranger: Schema, name: str) -> Case:
    """The source with another domain's fields under `name`. None of them has a counterpart, or a sample."""
    top = child_path(ROOT, name)
    if top in case.source.fields.positions:
        return case
    grafted = [
        field.model_copy(update={"path": top + field.path[1:], "parent": top + field.parent[1:]})
        for field in stranger.fields
    ]
    fields = FieldTree([*case.source.fields, Field(path=top, name=name, types=("object",)), *grafted])
    return replace(case, source=replace(case.source, fields=fields))


def unrelated(case: Case, stranger: Case, random: Random) -> Case:
    """One of its schemas against one of another domain, so that nothing corresponds."""
    source, target = random.choice([(case.source, stranger.target), (stranger.source, case.target)])
    return replace(case, source=source, target=target, gold=gold_of_pairs([]))
