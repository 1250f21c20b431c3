"""Resolving references from local files. Nothing is ever fetched."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from ari_cli.records.utf8 import decoded
from ari_cli.schema.languages.json_schema.documents import MAX_FILE_BYTES, Document, Place, join_uri, parse
from ari_cli.schema.languages.json_schema.reachable_files import Neighbourhood
from ari_cli.schema.recognition import declares_itself, is_schema
from ari_cli.support.errors import AriError
from ari_cli.support.files import FileName, open_input, relative_name

_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]+:|//")
_IDENTIFIER = re.compile(rb"""\bid["']?\s*:\s*["']?([^\s"'#]+)""")
_MOST_SEARCHED_BYTES = 64 << 20
_OUT_OF_BOUNDS = "leads outside the schema's project; if its folder belongs, name it with --ref-dir"
_UNREADABLE = "names a file that cannot be read as JSON or YAML; `ari fields` on that file says why"


class Unresolved(Exception):
    """Says why. It never quotes another file, nor tells whether a file out of bounds exists."""


class Resolver:
    def __init__(self, document: Document, ref_dirs: Sequence[FileName]) -> None:
        self._main = document
        self._neighbourhood = Neighbourhood(document.path.parent if document.path else Path.cwd(), ref_dirs)
        self._resources = dict(document.resources)
        self._loaded: dict[Path, Document | str] = {document.path: document} if document.path else {}
        self._found: dict[tuple[Document, str, str, bool], Place | str] = {}
        self._mentions: dict[str, list[Path]] | None = None
        self.files = dict.fromkeys(filter(None, [document.path]))

    def resolve(self, reference: str, origin: Place) -> Place:
        address, _, fragment = reference.partition("#")
        if address:
            resource = self._resource(address, origin, bool(fragment))
        else:
            resource = origin.document.resources.get(origin.base, origin.document.root)
        # Generators put an id on every subschema, and still mean pointers to start at the top.
        for start in resource, resource.document.root:
            if not fragment or fragment.startswith("/"):
                found = start.at(fragment)
            else:
                anchored = start.document.anchors.get((start.base, unquote(fragment)))
                found = anchored or start.at(f"/{fragment}")
            if found and self._is_for_use(found):
                return found
        raise Unresolved(f"reference {reference} leads to no schema; correct it")

    def _is_for_use(self, place: Place) -> bool:
        """Settings and data beside a schema are not, whatever a reference says."""
        if not isinstance(place.value, dict | bool):
            return False
        return place.document is self._main or place.document.holds_schemas or is_schema(place.value)

    def _resource(self, address: str, origin: Place, has_fragment: bool) -> Place:
        key = origin.document, origin.base, address, has_fragment
        if key not in self._found:
            try:
                self._found[key] = self._find(address, origin, has_fragment)
            except Unresolved as error:
                self._found[key] = str(error)
        if isinstance(found := self._found[key], str):
            raise Unresolved(found)
        return found

    def _find(self, address: str, origin: Place, has_fragment: bool) -> Place:
        uri, referrer = join_uri(origin.base, address), origin.document
        if known := referrer.resources.get(uri) or self._resources.get(uri):
            return known
        why = f"remote reference {address} is not fetched; supply a local copy with --ref-dir"
        if not _SCHEME.match(address) or address.startswith("file:"):
            folder = referrer.path.parent if referrer.path else Path.cwd()
            relative = unquote(re.sub("^file:(//)?", "", address)).replace("\\", "/")
            loaded = self._load(folder / relative)
            if isinstance(loaded, Document):
                return self._adopt(loaded).root
            why = f"reference {address} {loaded}"
            if loaded == _UNREADABLE:  # a namesake elsewhere must not stand in for it
                raise Unresolved(why)
        if copy := next(self._copies(uri, address, referrer, has_fragment), None):
            return self._adopt(copy).resources.get(uri, copy.root)
        raise Unresolved(why)

    def _copies(self, uri: str, address: str, referrer: Document, has_fragment: bool) -> Iterator[Document]:
        """Files that have the address as their $id, then those that are only named like it."""
        guessed = list(self._documents(self._neighbourhood.guesses(uri, referrer.path)))
        yield from (document for document in guessed if uri in document.resources)
        mentioning = self._documents(self._mentioning(uri))
        yield from (document for document in mentioning if {uri, address} & _identifiers(document))
        for document in guessed:
            identifier = document.identifier(document.root.value)
            if _SCHEME.match(identifier) and _SCHEME.match(address):
                fits = _without_host(identifier) == _without_host(uri)
            else:  # a/amount.json is no copy of b/amount.json, unless a URL stands for any folder
                fits = bool(_SCHEME.match(address)) or _ends_with(document, address)
            if fits and (document is not referrer or has_fragment):  # no file is a copy of what it wraps
                yield document

    def _documents(self, paths: Iterable[Path]) -> Iterator[Document]:
        loaded = (self._load(path) for path in paths if os.path.isfile(path))  # noqa: PTH113 - never raises
        return (document for document in loaded if isinstance(document, Document) and document.holds_schemas)

    def _mentioning(self, uri: str) -> list[Path]:
        """The files that may declare this $id, found without parsing them all."""
        if self._mentions is None:
            self._mentions, budget = {}, _MOST_SEARCHED_BYTES
            for path in self._neighbourhood.searched:
                with suppress(OSError):
                    if path.is_file() and (size := path.stat().st_size) <= budget and self._is_allowed(path):
                        budget -= size
                        for identifier in set(_IDENTIFIER.findall(path.read_bytes())):
                            name = _last_segment(decoded(identifier))
                            self._mentions.setdefault(name, []).append(path)
        return self._mentions.get(_last_segment(uri), [])

    def _is_allowed(self, path: Path) -> bool:
        real = path.resolve()
        return self._neighbourhood.is_inside(real) or self._neighbourhood.is_near(real)

    def _load(self, path: Path) -> Document | str:
        """The document, or why it cannot be had."""
        try:
            real = Path(os.path.realpath(path))
        except ValueError:
            return "is not a file name; correct it"
        if real not in self._loaded:
            self._loaded[real] = self._read(real)
        return self._loaded[real]

    def _read(self, path: Path) -> Document | str:
        is_inside = self._neighbourhood.is_inside(path)
        if not self._is_allowed(path):
            return _OUT_OF_BOUNDS
        if not os.path.isfile(path):  # noqa: PTH113 - never raises
            return "names no file; correct it, or pass --ref-dir" if is_inside else _OUT_OF_BOUNDS
        try:
            with open_input(path) as stream:
                content = parse(stream.read(MAX_FILE_BYTES + 1), path.name, path.suffix.lower())
            document = Document(content, self._name_of(path), path, self._main.dialect)
        except AriError:
            return _UNREADABLE if is_inside else _OUT_OF_BOUNDS
        if not is_inside and not (declares_itself(content) or document.identifier(content)):
            return _OUT_OF_BOUNDS
        return document

    def _name_of(self, path: Path) -> str:
        if self._main.path is None:
            return relative_name(path)
        return os.path.normpath(Path(self._main.name).parent / relative_name(path, self._main.path.parent))

    def _adopt(self, document: Document) -> Document:
        if document.path and document.path not in self.files:
            self.files[document.path] = None
            for uri, place in document.resources.items():
                self._resources.setdefault(uri, place)
        return document


def _identifiers(document: Document) -> set[str]:
    return {*document.resources, document.identifier(document.root.value)}


def _ends_with(document: Document, address: str) -> bool:
    return not address.startswith(("..", "/")) and _without_host(document.uri).endswith(
        "/" + _without_host(address).removeprefix("./")
    )


def _last_segment(uri: str) -> str:
    return uri.rstrip("/").rpartition("/")[2]


def _without_host(uri: str) -> str:
    return re.sub(r"^\w+://[^/]*|(\.schema)?(\.json|\.ya?ml)?#?$", "", uri)
