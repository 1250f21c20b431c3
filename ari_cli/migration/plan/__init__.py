"""From the rows of a mapping to a plan, or to what stands in its way."""
