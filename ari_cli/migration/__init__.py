"""Suggesting conversions, compiling a mapping into a plan, and running it."""
