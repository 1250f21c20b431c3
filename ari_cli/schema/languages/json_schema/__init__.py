"""JSON Schema and OpenAPI: documents, references, and the fields that they declare."""
