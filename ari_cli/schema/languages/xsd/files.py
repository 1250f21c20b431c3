"""Gathering the files of an XSD. ari opens each one itself, so that no library fetches anything."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname
from xml.sax.saxutils import quoteattr

from lxml import etree
from xmlschema.locations import FALLBACK_LOCATIONS

from ari_cli.records.formats.xml.names import XSD, XSI, Element, local_name
from ari_cli.records.formats.xml.parsing import SAFE, not_well_formed, uses_entities
from ari_cli.schema.languages.json_schema.documents import MAX_FILE_BYTES
from ari_cli.schema.languages.json_schema.reachable_files import Neighbourhood
from ari_cli.schema.languages.protocol import SchemaFile
from ari_cli.schema.languages.xsd.bundle import START, Bundle
from ari_cli.support.errors import AriError
from ari_cli.support.files import open_input, relative_name

_SCHEMA, _IMPORT = f"{{{XSD}}}schema", f"{{{XSD}}}import"
_INCLUSIONS = tuple(f"{{{XSD}}}{name}" for name in ("include", "redefine", "override"))
_KEYS = tuple(f"{{{XSD}}}{name}" for name in ("key", "unique", "keyref"))
_ENTITY = re.compile(rb"&(?!amp;|lt;|gt;|quot;|apos;|#)")
_URL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]+:|//")
_LOCATION = "schemaLocation"


class Part:
    """One <xs:schema>."""

    def __init__(self, root: Element, name: str, path: Path | None, number: int) -> None:
        self.root, self.name, self.path = root, name, path
        self.file_name = f"{number}.xsd"  # in the bundle
        self.namespace = root.get("targetNamespace", "")
        self.declared = {(child.tag, child.get("name")) for child in root if child.get("name")}


class SchemaFiles:
    def __init__(self, file: SchemaFile) -> None:
        self._folder = file.path.parent if file.path else Path.cwd()
        self._neighbourhood = Neighbourhood(self._folder, file.ref_dirs)
        self._by_path: dict[Path | None, list[Part]] = {}
        self._by_namespace: dict[str, list[Part]] = defaultdict(list)
        self.parts: list[Part] = []
        self.imports: list[Path] = []
        self.warnings: list[str] = []
        self.own = self._parse(file.content, file.name, file.path)
        if not self.own:
            raise AriError(
                f"{file.name}: has no <schema> of the namespace {XSD}; "
                "give an XSD, a WSDL with types, or records with the suffix .xml"
            )
        for part in self.own:
            self._offer(part)
        self._follow_references()

    def bundle(self) -> Bundle:
        """Each namespace gets one file that includes its parts, since validators import a namespace once."""
        numbers = {namespace: number for number, namespace in enumerate(self._by_namespace)}
        contents = {}
        for part in self.parts:
            for reference in part.root.iterchildren(_IMPORT):
                reference.attrib.pop(_LOCATION, None)
                if (namespace := reference.get("namespace", "")) in numbers:
                    reference.set(_LOCATION, f"namespace-{numbers[namespace]}.xsd")
            contents[part.file_name] = etree.tostring(part.root, with_tail=False)
        imports = []
        for namespace, parts in self._by_namespace.items():
            name = f"namespace-{numbers[namespace]}.xsd"
            contents[name] = _schema(
                namespace, [f'<include {_LOCATION}="{part.file_name}"/>' for part in parts]
            )
            imports.append(f'<import {_attribute("namespace", namespace)} {_LOCATION}="{name}"/>')
        contents[START] = _schema("urn:ari:start", imports)
        has_keys = any(next(part.root.iter(*_KEYS), None) is not None for part in self.parts)
        return Bundle(self.own[0].name, contents, has_keys)

    def _parse(self, content: bytes, name: str, path: Path | None) -> list[Part]:
        """The schemas of an XSD or a WSDL."""
        if len(content) > MAX_FILE_BYTES:
            raise AriError(f"{name}: is larger than {MAX_FILE_BYTES >> 20} MB; split it with xs:include")
        try:
            root = etree.fromstring(content.lstrip(), etree.XMLParser(**SAFE | {"huge_tree": False}))
        except etree.XMLSyntaxError as error:
            raise not_well_formed(name, error) from None
        if root.getroottree().docinfo.doctype and _ENTITY.search(etree.tostring(root)):
            raise uses_entities(name)
        inline = [root] if root.tag == _SCHEMA else root.findall(f"{{*}}types/{_SCHEMA}")
        parts = self._by_path[path] = []
        for schema in inline:
            parts.append(Part(schema, name, path, len(self.parts)))
            self.parts.append(parts[-1])
        if local_name(root.tag) in ("definitions", "description"):
            for reference in root.iterchildren("{*}import", "{*}include"):
                parts += self._load(reference.get("location", ""), name, path, warns=True)
        return parts

    def _follow_references(self) -> None:
        wanted: dict[str, tuple[Part, str]] = {}
        for part in self.parts:  # which grows
            for reference in list(part.root.iterchildren(_IMPORT, *_INCLUSIONS)):
                location, is_import = reference.get(_LOCATION, "").strip(), reference.tag == _IMPORT
                namespace = reference.get("namespace", "")
                if is_import and namespace in (XSD, XSI):
                    continue
                found = self._load(location, part.name, part.path, warns=not is_import)
                if is_import:
                    found = [one for one in found if one.namespace == namespace] or self._known(namespace)
                    wanted.setdefault(namespace, (part, location))
                    for one in found:
                        self._offer(one)
                elif found:
                    reference.set(_LOCATION, found[0].file_name)
                else:
                    part.root.remove(reference)
        for namespace, (part, location) in wanted.items():
            if namespace not in self._by_namespace:
                self._warn(part.name, location or namespace)

    def _offer(self, part: Part) -> None:
        """A second copy of what a namespace already has is left out."""
        known = self._by_namespace[part.namespace]
        if part not in known and all(part.declared.isdisjoint(other.declared) for other in known):
            known.append(part)

    def _known(self, namespace: str) -> list[Part]:
        """xmlschema comes with the W3C's own schemas, which others import by their URL."""
        url = FALLBACK_LOCATIONS.get(namespace)
        if namespace in self._by_namespace or not isinstance(url, str):
            return []
        path = Path(url2pathname(urlsplit(url).path))
        return self._by_path.get(path) or self._parse(path.read_bytes(), path.name, path)

    def _load(self, location: str, name: str, referrer: Path | None, *, warns: bool) -> list[Part]:
        for candidate in self._candidates(location, referrer) if location else ():
            path = Path(os.path.realpath(candidate))
            is_allowed = self._neighbourhood.is_inside(path) or self._neighbourhood.is_near(path)
            if path in self._by_path and path != referrer:
                return self._by_path[path]
            if is_allowed and path != referrer and os.path.isfile(path):  # noqa: PTH113 - never raises
                self.imports.append(path)
                with open_input(path) as stream:
                    return self._parse(stream.read(MAX_FILE_BYTES + 1), relative_name(path), path)
        if warns:
            self._warn(name, location)
        return []

    def _candidates(self, location: str, referrer: Path | None) -> Iterator[Path]:
        location = location.replace("\\", "/")
        if "%00" in location:
            return
        if not _URL.match(location):
            yield (referrer.parent if referrer else self._folder) / unquote(location)
        suffixes = (".xsd", ".wsdl", ".xml")
        guesses = self._neighbourhood.guesses(location, referrer)
        yield from (path for path in guesses if path.suffix.lower() in suffixes)

    def _warn(self, name: str, location: str) -> None:
        self.warnings.append(
            f"{name}: {location} is not among the schema's files, and nothing is fetched; "
            "supply a local copy with --ref-dir (until then, any value is taken for its types)"
        )


def _attribute(name: str, namespace: str) -> str:
    return f"{name}={quoteattr(namespace)}" if namespace else ""


def _schema(namespace: str, children: list[str]) -> bytes:
    start = f'<schema xmlns="{XSD}" {_attribute("targetNamespace", namespace)}>'
    return "".join([start, *children, "</schema>"]).encode()
