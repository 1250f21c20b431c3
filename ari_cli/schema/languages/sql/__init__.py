"""SQL DDL as a schema language."""
