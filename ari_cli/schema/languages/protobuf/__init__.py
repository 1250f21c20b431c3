"""Protocol Buffers as a schema language."""
