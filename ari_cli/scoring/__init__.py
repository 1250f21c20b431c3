"""Unary and pairwise models, and the file that holds them."""
