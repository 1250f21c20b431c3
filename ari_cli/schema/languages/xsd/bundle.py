"""The files of an XSD, which refer only to each other, and what libraries make of them."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from lxml import etree

from ari_cli.records.formats.xml.parsing import SAFE
from ari_cli.support.errors import AriError

START = "start.xsd"


class Bundle(NamedTuple):
    name: str  # for messages
    contents: dict[str, bytes]
    has_keys: bool  # rules that span a whole document

    def model(self) -> Any:
        """The components, in xmlschema's terms. Faults are collected in `all_errors`."""
        import xmlschema

        with self._on_disk() as start, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # missing files have been reported
            try:
                model = xmlschema.XMLSchema11(
                    str(start), validation="lax", allow="sandbox", defuse="always", use_fallback=False
                )
            except (xmlschema.XMLSchemaException, RecursionError) as error:
                raise AriError(f"{self.name}: is not a valid XSD ({cause_of(error)}); correct it") from None
        for kind in model.maps.types.values():
            content = getattr(kind, "content", None)
            if kind.redefine and getattr(content, "base_type", None) is kind:  # xmlschema would loop on it
                content.base_type = kind.redefine  # type: ignore[union-attr]
        return model

    def compiled(self) -> etree.XMLSchema | None:
        """libxml2 validates forty times as fast as xmlschema, but only with a faultless XSD 1.0."""
        with self._on_disk() as start:
            try:
                return etree.XMLSchema(etree.parse(str(start), etree.XMLParser(**SAFE)))
            except etree.XMLSchemaParseError:
                return None

    @contextmanager
    def _on_disk(self) -> Iterator[Path]:
        with TemporaryDirectory() as folder:
            for name, content in self.contents.items():
                Path(folder, name).write_bytes(content)
            yield Path(folder, START)


def cause_of(error: BaseException) -> str:
    """xmlschema's messages go on to print the schema."""
    text = getattr(error, "reason", None) or getattr(error, "message", None) or str(error)
    return text.strip().partition("\n")[0].rstrip(".:")[:300]
