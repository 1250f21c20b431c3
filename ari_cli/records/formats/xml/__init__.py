"""XML as records. Start at `reading.py`."""

from ari_cli.records.formats.xml.reading import read

__all__ = ["read"]
