"""Lists whose elements say what they are: `{"type": "mobile", "number": ...}`, or a key and its value."""

from typing import Any, NamedTuple

from ari_cli.language.words import split_words
from ari_cli.meaning.reading import meaning_of
from ari_cli.meaning.vocabulary import context_words
from ari_cli.schema.fields import Field, is_list, own_types
from ari_cli.schema.paths import Wildcard, child_path
from ari_cli.schema.tree import FieldTree
from ari_cli.support.patterns import lazy_pattern
from ari_cli.values.scalars import to_text

_MOST_KINDS = 300  # a longer enum lists things, such as licences
_MOST_SAMPLED_KINDS = 99  # a field keeps 100 sample values
_FEW = 12  # so few codes count as a closed set, though a small sample does not repeat them
_FEWEST_USES = 2  # of each code of a larger set, on average
_CODE = lazy_pattern(r"[^\W\d][\w .:/-]{0,39}")
_LONG_NUMBER = lazy_pattern(r"\d{4}")


class Kind(NamedTuple):
    key: str  # the member of an element that holds the code
    code: Any
    wording: str  # what the schema says that the code stands for, or else the code


class KeyAndValue(NamedTuple):
    key: Field
    value: Field


def element_members(field: Field, fields: FieldTree) -> list[Field]:
    """Empty unless the field is a list of objects."""
    children = fields.children(field.path)
    if not children or not is_list(field):
        return []
    element = child_path(field.path, Wildcard.ITEMS)
    return [child for child in children if child.path == child_path(element, child.name)]


def key_and_value(members: list[Field]) -> KeyAndValue | None:
    keys = [member for member in members if ends_in(member, "keys") and _is_scalar(member)]
    values = [member for member in members if ends_in(member, "values")]
    if not keys or len(values) != 1:
        return None
    return KeyAndValue(min(keys, key=lambda key: split_words(key.name)[-1] not in ("key", "name")), values[0])


def kinds_of(members: list[Field]) -> list[Kind]:
    pair = key_and_value(members)
    kinds = []
    for member in filter(_is_scalar, members):
        explained = meaning_of(member).codes if member.enum else {}
        for code in _codes(member, is_key=pair is not None and member is pair.key):
            kinds.append(Kind(member.name, code, explained.get(to_text(code) or "") or str(code)))
    return kinds


def ends_in(field: Field, words: str) -> bool:
    """Whether the last word of its name is one of these context words."""
    return not context_words(words).isdisjoint(split_words(field.name)[-1:])


def _codes(member: Field, *, is_key: bool) -> list[Any]:
    if member.enum:
        codes = [code for code in member.enum if type(code) in (str, int)]
        return codes if len(codes) <= _MOST_KINDS else []
    says_a_kind = is_key or ends_in(member, "kinds")
    return list(member.samples) if says_a_kind and _has_closed_samples(member) else []


def _has_closed_samples(member: Field) -> bool:
    """A code ends up in a path, so a column of names, addresses or numbers must never pass."""
    profile = member.profile
    if profile is None or profile.distinct > _MOST_SAMPLED_KINDS or not all(map(_is_code, member.samples)):
        return False
    return profile.distinct <= _FEW or profile.count - profile.nulls >= _FEWEST_USES * profile.distinct


def _is_code(value: Any) -> bool:
    return type(value) is str and bool(_CODE.fullmatch(value)) and not _LONG_NUMBER.search(value)


def _is_scalar(member: Field) -> bool:
    return own_types(member).isdisjoint(("array", "object", "boolean"))
