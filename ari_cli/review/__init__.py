"""Deciding the rows of a mapping, and explaining them."""
