"""Which of the examples' values may stand in a mapping: codes may, and ids, names and free text may not."""

from collections import Counter
from collections.abc import Collection, Iterable
from decimal import Decimal
from typing import Any

from ari_cli.examples.comparing import leaves
from ari_cli.language.words import Words
from ari_cli.meaning.vocabulary import context_words
from ari_cli.support.patterns import lazy_pattern
from ari_cli.values.scalars import to_number, to_text

_LONGEST_CODE, _MOST_WORDS, _MOST_DIGITS = 40, 4, 4
_MOST_CODES = 300
_FEW_CODES = 12
_MANY = 5
_LONGEST_LABEL = 60
_CONTACT = lazy_pattern(r"[\w.+-]+@[\w-]+\.\w|^\+[\d ()./-]{7,}$|^\(?\d{3}\)?[ .-]\d{3}[ .-]\d{4}$")
_SERIAL = lazy_pattern(r"\d{5}|\d{3}.*\d{3}|\d\D+\d{4}|\d{4}\D+\d|\d[-/.]\d+[-/.]\d|(?:\d+[A-Za-z]+){2}\d")
_FULL_NAME = lazy_pattern(r"(?:[^\W\d_a-z][^\W\d_A-Z]+[ ,.'-]+){1,3}[^\W\d_a-z][^\W\d_A-Z]+")


def is_code(value: Any) -> bool:
    """By its looks alone."""
    if type(value) is str and (number := to_number(value)) is not None:
        value = number
    if type(value) is str:
        is_short = len(value) <= _LONGEST_CODE and len(value.split()) <= _MOST_WORDS
        return is_short and "@" not in value and not (_SERIAL.search(value) or _CONTACT.search(value))
    if type(value) in (int, Decimal):
        return len(Decimal(value).normalize().as_tuple().digits) <= _MOST_DIGITS
    return type(value) is bool


def names_codes(words: Words) -> bool:
    return not context_words("codes").isdisjoint(words[-2:])


def names_people(words: Words) -> bool:
    """`words` are those of a field's name, after those of its parent's."""
    if names_codes(words) or not words:
        return False
    is_a_persons = words[-1] in ("name", "id") and not context_words("people").isdisjoint(words[-2:])
    return is_a_persons or words[-1] in context_words("personal") | context_words("people")


def may_be_stated(value: Any, words: Words, examples: int = 0) -> bool:
    """Whether a value may be a constant. One that many `examples` have belongs to none of them."""
    return type(value) is not str or examples >= _MANY or not (_CONTACT.search(value) or names_people(words))


def are_codes(values: Collection[Any], words: Words) -> bool:
    """Whether these distinct values of one field may be listed."""
    if all(type(value) is bool for value in values):
        return True
    if len(values) > _MOST_CODES or names_people(words) or not all(map(is_code, values)):
        return False
    if names_codes(words):
        return True
    if words[-1:] in (("id",), ("name",), ("key",)):
        return False
    full_names = sum(type(value) is str and bool(_FULL_NAME.fullmatch(value)) for value in values)
    return 3 * full_names <= 2 * len(values)


def are_labels(values: Collection[Any], words: Words) -> bool:
    """Whether these may be listed as what a few words stand for, as `Flemish Region` is for `Flanders`."""
    texts = [to_text(leaf) or "" for value in values for _, leaf in leaves(value)]
    is_plain = all(len(text) <= _LONGEST_LABEL and not _CONTACT.search(text) for text in texts)
    return is_plain and len(values) <= _FEW_CODES and not names_people(words)


def is_closed(values: Iterable[Any], words: Words) -> bool:
    """Whether the values come again so often that few others can be expected."""
    counts = Counter(values)
    seen_once = sum(count == 1 for count in counts.values())
    is_named_so = names_codes(words) and len(counts) <= _FEW_CODES
    return is_named_so or 2 * seen_once <= counts.total()
