"""Choosing the schema inside a document: by pointer, by name, or from a list of its definitions."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote

from ari_cli.schema.languages.json_schema.documents import Document, Place
from ari_cli.schema.recognition import DEFINITION_POINTERS, is_schema
from ari_cli.support.errors import AriError

_MOST_LISTED = 20
_SHARED_MESSAGES = ("#/components/requestBodies/", "#/components/responses/", "#/parameters/", "#/responses/")


def definitions(document: Document) -> list[Place]:
    tables = [document.root.at(pointer) for pointer in DEFINITION_POINTERS]
    if not is_schema(document.root.value) and not any(tables):
        tables = [document.root]
    found = (
        table.below(name) for table in tables if table and type(table.value) is dict for name in table.value
    )
    return [place for place in found if isinstance(place.value, dict)]


def select(document: Document, fragment: str) -> Place:
    if not fragment or fragment.startswith("/"):
        if (found := document.root.at(fragment)) and isinstance(found.value, dict | bool):
            return payload(found)
    elif anchored := document.anchors.get((document.root.base, fragment)):
        return anchored
    elif found := _named(document, fragment) or document.root.at(f"/{fragment}"):
        return payload(found)
    wanted = unquote(fragment).rpartition("/")[2]
    advice = choices(document, wanted) or "check the pointer, which starts with #/"
    raise AriError(f"{document.name}: has no schema at #{fragment}; {advice}")


def payload(place: Place) -> Place:
    """The schema in an AsyncAPI message, or in an OpenAPI request or response."""
    place = _shared_message(place) or place
    while isinstance(place.value, dict) and place.pointer and not is_schema(place.value):
        if isinstance(content := place.value.get("content"), dict) and content:
            place = place.below("content").below(min(content, key=lambda media: "json" not in media))
        elif key := next((key for key in ("payload", "schema") if key in place.value), None):
            place = place.below(key)
        else:
            break
    return place


def _shared_message(place: Place) -> Place | None:
    """The request or response that an operation takes from the reusable ones."""
    reference = place.value.get("$ref") if isinstance(place.value, dict) else None
    if isinstance(reference, str) and reference.startswith(_SHARED_MESSAGES) and reference.count("/") <= 3:
        return place.document.root.at(reference.removeprefix("#"))
    return None


def choices(document: Document, wanted: str = "") -> str:
    """Advice that lists the definitions, those nearest to `wanted` or to the file's name first."""
    names = list(dict.fromkeys(place.keys[-1] for place in definitions(document)))
    return advice_to_choose(document.name, "a definition", names, wanted) if names else ""


def advice_to_choose(file_name: str, noun: str, names: Sequence[str], wanted: str = "") -> str:
    """For the roots of any language. `noun` is such as "a table"."""
    from rapidfuzz import fuzz

    wanted = (wanted or Path(file_name).stem).casefold()
    names = sorted(names, key=lambda name: -fuzz.ratio(wanted, name.casefold()))
    more = f" and {len(names) - _MOST_LISTED:,} more" if len(names) > _MOST_LISTED else ""
    listed = ", ".join(names[:_MOST_LISTED])
    return f"choose {noun}, as in '{file_name}#{names[0]}': {listed}{more}"


def _named(document: Document, name: str) -> Place | None:
    found = [place for place in definitions(document) if place.keys[-1] in (name, unquote(name))]
    # A message is often named like the schema that is its payload.
    distinct = [place for place in found if not _only_refers_to(payload(place), found)] or found
    if len(distinct) > 1:
        pointers = " or ".join(f"#{place.pointer}" for place in distinct)
        raise AriError(f"{document.name}: several definitions are named {name}; choose {pointers}")
    return next(iter(distinct), None)


def _only_refers_to(place: Place, others: Sequence[Place]) -> bool:
    return any(place.value == {"$ref": f"#{other.pointer}"} for other in others)
