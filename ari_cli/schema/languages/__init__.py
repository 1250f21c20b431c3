"""The languages in which a schema can be written."""
