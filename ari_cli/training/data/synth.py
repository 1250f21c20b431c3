"""D_pre: two versions of one real schema that differ as systems do, and whose mapping is known."""

from collections import defaultdict
from copy import deepcopy
from random import Random

from ari_cli.language.words import sentences, split_words
from ari_cli.training.data.outline import Outline
from ari_cli.training.data.renaming import CASES, Dialect, rival_roles

_COPIES = 0.15  # of the pairs differ in letter case and order alone
_PREFIXES = "x", "fld", "src", "c", "attr", "ext"
WRAPPERS = "data", "attributes", "payload", "details", "record", "body"
_OTHER_TYPES = {"integer": "string", "number": "string", "string": "integer", "boolean": "string"}


def synthetic_pair(original: Outline, random: Random) -> tuple[Outline, Outline]:
    one, other = deepcopy(original), deepcopy(original)
    if random.random() < _COPIES:
        _respell(other, random)
        _shuffle(other, random, random.choice([0, 1]))
        return one, other
    for tree in one, other:
        _drop(tree, random, random.choice([0.05, 0.2, 0.4]))
    _add_look_alikes(random.choice([one, other]), random)
    _reshape(other, random)
    _rename(other, random)
    _change_notes(other, random)
    _respell(other, random)
    _shuffle(other, random, random.choice([0, 0.5, 1]))
    return (one, other) if random.random() < 0.5 else (other, one)


def _drop(tree: Outline, random: Random, share: float) -> None:
    for node in tree.walk():
        # A container goes half as often, since it takes its fields with it.
        kept = [
            child for child in node.children if random.random() > (share / 2 if child.children else share)
        ]
        node.children = kept or node.children[:1]


def _add_look_alikes(tree: Outline, random: Random) -> None:
    """Beside `created_at`, an `updated_at` that has no counterpart."""
    for node in list(tree.walk()):
        for child in list(node.children):
            words = split_words(child.name)
            if (roles := [word for word in words if word in rival_roles()]) and random.random() < 0.3:
                twin, rival = deepcopy(child), random.choice(rival_roles()[roles[0]])
                twin.name = "_".join(rival if word == roles[0] else word for word in words)
                twin.keywords.pop("description", None)
                for part in twin.walk():
                    part.meaning = None
                node.children.append(twin)


def _reshape(tree: Outline, random: Random) -> None:
    flatten, nest, split = random.choice([0, 0.4, 1]), random.choice([0, 0, 0.7]), random.choice([0, 0, 0.3])
    for node in reversed(list(tree.walk())):
        children = []
        for child in node.children:
            if child.children and not child.is_list and random.random() < flatten:
                children += _flattened(child, keeps_prefix=random.random() < 0.75)
            elif len(child.children) > 5 and random.random() < split:
                half = len(child.children) // 2
                children += [
                    child,
                    Outline(f"{child.name}_details", None, {}, child.is_list, child.children[half:]),
                ]
                del child.children[half:]
            else:
                children.append(child)
        node.children = _nested(children) if random.random() < nest else children
    if random.random() < 0.2:
        tree.children = [Outline(random.choice(WRAPPERS), children=tree.children)]


def _flattened(container: Outline, keeps_prefix: bool) -> list[Outline]:
    if keeps_prefix:
        for child in container.children:
            child.name = f"{container.name}_{child.name}"
    return container.children


def _nested(children: list[Outline]) -> list[Outline]:
    """Siblings that start with one word move into an object of that name."""
    groups = defaultdict(list)
    for number, child in enumerate(children):
        words = split_words(child.name)
        groups[words[0] if len(words) > 1 else number].append(child)
    nested = []
    for word, members in groups.items():
        if len(members) > 1:
            for member in members:
                member.name = "_".join(split_words(member.name)[1:])
            nested.append(Outline(str(word), children=members))
        else:
            nested += members
    return nested


def _rename(tree: Outline, random: Random) -> None:
    dialect, coded = Dialect(random), random.random() < 0.1
    prefix = (random.choice(_PREFIXES),) if random.random() < 0.15 else ()
    for number, node in enumerate(list(tree.walk())[1:]):
        words = split_words(node.name)
        gloss = split_words(sentences(node.keywords.get("description", ""))[0])
        if gloss and random.random() < 0.15:  # another designer would have named it from its meaning
            words = tuple(word for word in gloss if len(word) > 3)[:3] or words
        elif len(words) > 2 and random.random() < 0.15:
            words = words[1:]
        words = dialect.words(words)
        if coded and not node.children:
            node.name, node.keywords["title"] = f"f{number:03}", " ".join(words).capitalize()
        else:
            node.name = "_".join(prefix + words) or node.name
            node.keywords.pop("title", None)


def _change_notes(tree: Outline, random: Random) -> None:
    """Only versions of one system share their descriptions."""
    lost_everywhere = {"examples"}
    if random.random() >= 0.1:
        lost_everywhere.add("description")
    if random.random() >= 0.8:
        lost_everywhere |= {"type", "format"}
    if random.random() >= 0.5:
        lost_everywhere.add("enum")
    for node in tree.walk():
        lost = set(lost_everywhere)
        if node.keywords.get("type") in _OTHER_TYPES and random.random() < 0.1:
            node.keywords["type"] = _OTHER_TYPES[node.keywords["type"]]
            lost |= {"format", "enum"}
        node.keywords = {key: value for key, value in node.keywords.items() if key not in lost}


def _respell(tree: Outline, random: Random) -> None:
    case = CASES[random.choice(sorted(CASES))]
    for node in tree.walk():
        node.name = case(split_words(node.name)) or node.name


def _shuffle(tree: Outline, random: Random, share: float) -> None:
    for node in tree.walk():
        if random.random() < share:
            random.shuffle(node.children)
