"""Match the fields of two JSON Schemas and migrate records with the mapping."""
