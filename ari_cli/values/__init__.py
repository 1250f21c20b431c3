"""Single values: casts that lose nothing, and dates."""
