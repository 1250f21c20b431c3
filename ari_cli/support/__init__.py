"""Plumbing that knows nothing of schemas: files, arrays, errors, wording and progress."""
