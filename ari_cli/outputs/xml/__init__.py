"""Records as XML. Start at `document.py`."""

from ari_cli.outputs.xml.document import XmlWriter

__all__ = ["XmlWriter"]
