"""Hints: what a person knows about two schemas, in YAML or JSON."""

import re
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any

import pydantic

from ari_cli.artifacts.conversions import CodeCrosswalk, Scalar
from ari_cli.artifacts.jsonl import Record, validate
from ari_cli.schema.languages.json_schema.documents import MAX_FILE_BYTES, parse
from ari_cli.schema.languages.json_schema.numbers import with_floats
from ari_cli.schema.languages.json_schema.syntax_errors import NotYaml
from ari_cli.support.errors import AriError
from ari_cli.support.files import FileName, display_name, open_input

_BARE_PATH = re.compile(rb"[{\[,](\s*\w+:)?\s*\$[\w.]*\[")
_MOST_EXCLUSIVE = 200  # a group becomes one constraint for every two of its pairs


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _one_or_many(item: Any) -> pydantic.BeforeValidator:
    return pydantic.BeforeValidator(_listed, json_schema_input_type=item | list[item])


def _with_letters(term: str) -> str:
    if not any(map(str.isalnum, term)):
        raise ValueError("a term needs a letter or a digit")
    return term


def _crosswalks(value: Any) -> Any:
    """A plain table of codes is a crosswalk for any two enums."""
    plain = isinstance(value, dict) and not any(isinstance(part, dict) for part in value.values())
    return [{"values": value}] if plain else _listed(value)


Term = Annotated[str, pydantic.AfterValidator(_with_letters)]
Terms = Annotated[tuple[Term, ...], _one_or_many(str)]
Paths = Annotated[tuple[str, ...], _one_or_many(str)]


class _Written(Record, frozen=True, coerce_numbers_to_str=True):
    @pydantic.model_validator(mode="before")
    @classmethod
    def _known_keys(cls, value: Any) -> Any:
        """A key with nothing after it says nothing."""
        if value is None:
            return {}
        if not isinstance(value, dict):
            raise ValueError(f"expected the keys {', '.join(cls.model_fields)}")
        for key in value:
            if key not in cls.model_fields:
                nearest = get_close_matches(key.lower(), cls.model_fields, 1)
                advice = f"nearest: {nearest[0]}" if nearest else f"known: {', '.join(cls.model_fields)}"
                raise ValueError(f"unknown key {key!r} ({advice})")
        return {key: part for key, part in value.items() if part is not None}


class Pair(_Written, frozen=True):
    source: str
    target: str


PairList = Annotated[tuple[Pair, ...], _one_or_many(Pair)]


class Concept(_Written, frozen=True):
    source: Paths = ()  # the fields that it tags
    target: Paths = ()
    terms: Terms = ()  # words that suggest it
    broader: Term | None = None
    disjoint: Terms = ()


class Ignored(_Written, frozen=True):
    """Patterns of the fields that have no counterpart, each with all below it."""

    source: Paths = ()
    target: Paths = ()


def _by_side(value: Any) -> Any:
    """Patterns that name no side are the source's."""
    return value if isinstance(value, dict) else {"source": value}


class Hints(_Written, frozen=True):
    synonyms: tuple[Annotated[list[Term], pydantic.Field(min_length=2)], ...] = ()
    abbreviations: dict[Term, Term] = {}  # noqa: RUF012 - pydantic copies defaults
    pin: PairList = ()
    forbid: PairList = ()
    ignore: Annotated[
        Ignored, pydantic.BeforeValidator(_by_side, json_schema_input_type=Ignored | list[str] | str)
    ] = Ignored()
    exclusive: tuple[
        Annotated[list[Pair], pydantic.Field(min_length=2, max_length=_MOST_EXCLUSIVE)], ...
    ] = ()
    concepts: dict[Term, Concept] = {}  # noqa: RUF012 - pydantic copies defaults
    codes: Annotated[
        tuple[CodeCrosswalk, ...],
        pydantic.BeforeValidator(
            _crosswalks, json_schema_input_type=list[CodeCrosswalk] | CodeCrosswalk | dict[str, Scalar]
        ),
    ] = ()


def read_hints(file: FileName) -> Hints:
    name = display_name(file)
    with open_input(file) as stream:
        content = stream.read(MAX_FILE_BYTES + 1)
    if not content.strip():
        raise AriError(f"{name}: is empty; write some hints in it, or leave out --hints")
    try:
        document = parse(content, name, Path(name).suffix.lower())
    except NotYaml as error:
        if _BARE_PATH.search(content):
            raise AriError(
                f'{error} (inside braces or brackets, quote a path like "$.items[*].sku")'
            ) from None
        raise
    return validate(Hints, with_floats(document), name)
