"""Judging a mapping: against its schemas, and against known answers."""
