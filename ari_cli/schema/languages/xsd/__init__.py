"""XML Schema, alone or inside a WSDL, as JSON Schema. Start at `language.py`."""
