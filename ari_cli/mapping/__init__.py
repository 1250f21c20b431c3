"""A mapping over time: its decisions, and what becomes of them when the schemas change."""
