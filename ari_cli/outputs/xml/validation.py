"""Checking written XML against the XSD itself, which says more than its translation can."""

import re
from typing import IO, Any

from lxml import etree

from ari_cli.records.formats.xml.parsing import SAFE
from ari_cli.schema.languages.xsd.bundle import Bundle, cause_of

_NAMESPACE = re.compile(r"\{[^{}' ]*[:/][^{}' ]*\}(?=\w)")


class XsdValidator:
    def __init__(self, bundle: Bundle) -> None:
        self._parser = etree.XMLParser(**SAFE)
        self._compiled = bundle.compiled()
        self._model: Any = bundle.model() if self._compiled is None else None

    def fault(self, document: bytes, *, is_whole: bool) -> str | None:
        """In a part of a document, a key may refer to what another part holds."""
        root = etree.fromstring(document, self._parser)
        if self._compiled is None:
            from xmlschema import XMLResource

            errors = self._model.iter_errors(XMLResource(root, allow="none"))
            faults = (error for error in errors if is_whole or not hasattr(error.validator, "selector"))
            return next((_plain(f"{error.path}: {cause_of(error)}") for error in faults), None)
        if self._compiled.validate(root):
            return None
        is_of_keys = etree.ErrorTypes.SCHEMAV_CVC_IDC
        logged = (error for error in self._compiled.error_log if is_whole or error.type != is_of_keys)
        return next((_plain(error.message) for error in logged), None)

    def fault_in_file(self, file: IO[bytes]) -> str | None:
        if self._compiled is None:
            return self.fault(file.read(), is_whole=True)
        try:
            for _, element in etree.iterparse(file, schema=self._compiled, huge_tree=True):
                element.clear()
                while element.getprevious() is not None:
                    del element.getparent()[0]
        except etree.XMLSyntaxError as error:
            return _plain(error.msg)
        return None


def _plain(message: str) -> str:
    return _NAMESPACE.sub("", message).rstrip(". ")[:400]
