"""Many pairs of schemas at once, in worker processes or on a cluster."""
