"""Schema documents, their references, and the fields and paths that they declare."""
