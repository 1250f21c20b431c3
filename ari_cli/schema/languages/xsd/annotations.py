"""The documentation of a component, as a title and a description."""

import re
from typing import Any

from ari_cli.records.formats.xml.names import XML, XSD, Element, local_name

_ANNOTATIONS = f"{{{XSD}}}annotation/{{{XSD}}}documentation"
_HTML_TAG = re.compile(r"</?(?:a|b|br|code|em|i|li|ol|p|pre|strong|tt|ul)\b[^<>]*>")
# The parts of structured documentation: UBL and UN/CEFACT nest them, ISO 20022 and Maven name a `source`.
_KEYWORDS = {
    **dict.fromkeys(("definition", "description"), "description"),
    **dict.fromkeys(("name", "alternativebusinessterms", "businessterm", "businesstermname"), "title"),
}
_SAYS_NOTHING = ("version",)


def words_of(declaration: Element) -> dict[str, Any]:
    if declaration is None or not len(declaration):
        return {}
    notes = declaration.findall(_ANNOTATIONS)
    english = [note for note in notes if note.get(f"{{{XML}}}lang", "en").lower().startswith("en")]
    found: dict[str, list[str]] = {}
    for note in english or notes:
        for keyword, text in _parts(note):
            if text and text not in found.setdefault(keyword, []):
                found[keyword].append(text)
    return {keyword: " ".join(found[keyword]) for keyword in ("title", "description") if found.get(keyword)}


def _parts(note: Element) -> list[tuple[str, str]]:
    names = [(local_name(part.tag).lower(), part) for part in note.iter() if part is not note]
    parts = [(_KEYWORDS[name], _text(part)) for name, part in names if name in _KEYWORDS]
    source = note.get("source", "").lower()
    if parts or source in _SAYS_NOTHING or any(name == "dictionaryentryname" for name, _ in names):
        return parts
    return [(_KEYWORDS.get(source, "description"), _text(note))]


def _text(element: Element) -> str:
    return " ".join(_HTML_TAG.sub("", " ".join(element.itertext())).split())
