"""The conversion that one pair of fields needs, and the doubts about it."""
