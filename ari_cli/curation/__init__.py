"""Keeping a mapping right over time: hints, memory, review, checks and explanations."""
