"""Countries, languages and currencies, where the target asks for an ISO code and the source has a name."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from ari_cli.artifacts.mapping_rows import Computed
from ari_cli.compute.iso_codes import country, currency, language
from ari_cli.language.words import split_words
from ari_cli.mapping.proposing.revision import Revision
from ari_cli.schema.fields import Field, own_types
from ari_cli.schema.tree import FieldTree


class _Standard(NamedTuple):
    convert: Callable[[Any, str, None], Any]  # a function of computed rows, named for what it is about
    part: str
    length: int
    cited_as: str  # a pattern

    @property
    def subject(self) -> str:
        return self.convert.__name__


_STANDARDS = (  # the first that fits counts
    _Standard(country, "alpha_3", 3, r"alpha[- ]?3|(three|3)[- ](letter|character)"),
    _Standard(country, "alpha_2", 2, r"alpha[- ]?2|(two|2)[- ](letter|character)|3166(?!-2)"),
    _Standard(language, "alpha_2", 2, r"639-1|(two|2)[- ](letter|character)"),
    _Standard(currency, "code", 3, r"4217|\biso\b|(three|3)[- ](letter|character)"),
)


def propose_standard_codes(revision: Revision, sampled_sources: FieldTree) -> None:
    for match in revision.matches:
        source, target = sampled_sources.get(match.source), revision.targets.get(match.target)
        if source is None or target is None or not revision.is_open("target", match.target):
            continue
        standard = _standard_of(target)
        if standard is None or not _has_other_spellings(source, standard):
            continue
        formula = f"{standard.subject}(name, '{standard.part}')"
        if re.search(r"lower[- ]?case", target.description, re.IGNORECASE):
            formula = f"lower({formula})"
        note = f"the target takes a {standard.subject}'s ISO code, and the source spells it in another way"
        inputs = {"name": match.source}
        revision.propose(
            [Computed(target=match.target, inputs=inputs, compute=formula, status="needs-review", note=note)]
        )


def _standard_of(target: Field) -> _Standard | None:
    """The codes of an enum get a lookup instead."""
    if target.enum or "array" in target.types or own_types(target) != {"string"}:
        return None
    words, said = split_words(target.name), f"{target.title} {target.description}".lower()
    for standard in _STANDARDS:
        is_about_it = standard.subject in words or standard.subject in said
        if is_about_it and (re.search(standard.cited_as, said) or target.max_length == standard.length):
            return standard
    return None


def _has_other_spellings(source: Field, standard: _Standard) -> bool:
    """Digits say nothing, since an id of the source's own looks like ISO's number."""
    if own_types(source) != {"string"} or "array" in source.types:
        return False
    values = source.samples or source.enum or source.examples
    texts = [value for value in values if isinstance(value, str) and not value.isdecimal()]
    codes = [standard.convert(text, standard.part, None) for text in texts]
    return any(code and code.casefold() != text.casefold() for text, code in zip(texts, codes, strict=True))
