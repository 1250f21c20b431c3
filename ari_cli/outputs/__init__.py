"""Writing migrated records. One module for each format; `known_writers.py` lists them."""
