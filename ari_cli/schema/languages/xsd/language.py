"""XSD as a schema language."""

from collections.abc import Iterator
from typing import Any

from ari_cli.records.formats.xml.names import XSD, XSI
from ari_cli.records.formats.xml.shapes import Shapes
from ari_cli.schema.languages.json_schema.dialects import DRAFT_2020
from ari_cli.schema.languages.json_schema.documents import Place
from ari_cli.schema.languages.protocol import SchemaFile, Translation
from ari_cli.schema.languages.xsd.bundle import cause_of
from ari_cli.schema.languages.xsd.files import SchemaFiles
from ari_cli.schema.languages.xsd.roots import Roots
from ari_cli.schema.languages.xsd.translation import Translator
from ari_cli.support.errors import AriError

_MOST_FAULTS = 3


def read(file: SchemaFile, fragment: str) -> Place:
    files = SchemaFiles(file)
    bundle = files.bundle()
    model = bundle.model()
    translator = Translator(model, _prefixes(files))
    try:
        root = Roots(model, files, file.name).choose(fragment)
        record = translator.record(root.component, is_element=root.is_element)
    except RecursionError:
        raise AriError(f"{file.name}: a group or a type contains itself; break the loop") from None
    name = root.component.local_name
    if not Shapes(record | {"$defs": translator.definitions}).root.members:
        cause = next(
            iter(files.warnings), "choose another root with #Name, or give XML records as the schema"
        )
        raise AriError(f"{file.name}: {name} declares no elements or attributes; {cause}")
    record["xml"] = record.get("xml", {}) | {"x-origin": "xsd"} | root.hints
    content = {"$schema": DRAFT_2020} | record | {"title": name}
    content["x-required-first"] = True  # where it has more fields than the budget
    content["$defs"] = translator.definitions
    warnings = files.warnings or list(_faults(model, files))  # a missing file causes many
    return Translation(content, file, imports=files.imports, warnings=warnings, original=bundle).root


def _prefixes(files: SchemaFiles) -> dict[str, str]:
    """By namespace, as the schema's authors write them."""
    prefixes: dict[str, str] = {}
    for part in files.parts:
        for prefix, namespace in sorted(part.root.nsmap.items(), key=lambda entry: entry[0] or ""):
            if prefix and namespace not in (XSD, XSI) and prefix not in prefixes.values():
                prefixes.setdefault(namespace, prefix)
    return prefixes


def _faults(model: Any, files: SchemaFiles) -> Iterator[str]:
    names = {part.file_name: part.name for part in files.parts}
    faults = {
        f"{names[schema.name]}: {cause_of(error)}; that part is read as far as it can be": None
        for schema in sorted(model.maps.iter_schemas(), key=lambda schema: schema.name or "")
        if schema.name in names
        for error in schema.all_errors
    }
    yield from list(faults)[:_MOST_FAULTS]
    if len(faults) > _MOST_FAULTS:
        yield f"{files.own[0].name}: {len(faults) - _MOST_FAULTS:,} more faults are not shown"
