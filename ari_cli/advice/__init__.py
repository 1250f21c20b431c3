"""Asking a language model about two schemas, and reading its answers as data."""
