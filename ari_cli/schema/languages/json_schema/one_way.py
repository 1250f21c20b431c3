"""OpenAPI's `readOnly` and `writeOnly`: properties that are required in one direction only."""

from ari_cli.schema.languages.json_schema.documents import Place

_MARKS_BY_SECTION = {
    "requestBody": ("readOnly",),
    "requestBodies": ("readOnly",),
    "parameters": ("readOnly",),
    "responses": ("writeOnly",),
}
_SCHEMA_STARTS = ("schema", "schemas", "definitions")


def waiving_marks(root: Place) -> tuple[str, ...]:
    """The keywords that free a property from `required`, for the schema at `root`.

    A bare component serves both directions, so neither kind of property is sure to be there.
    """
    content = root.document.root.value
    if "openapi" not in content and "swagger" not in content:
        return ()  # in JSON Schema itself they are only annotations
    marks: tuple[str, ...] = ("readOnly", "writeOnly")
    previous = ""
    for key in root.keys:
        is_name = previous in ("requestBodies", "parameters", "responses", "webhooks", "callbacks")
        if not is_name:
            if key in _SCHEMA_STARTS:
                break
            marks = _MARKS_BY_SECTION.get(key, marks)
        previous = "" if is_name else key
    return marks
