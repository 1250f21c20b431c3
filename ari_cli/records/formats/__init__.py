"""One module for each format of records; `records/known_formats.py` lists them."""
