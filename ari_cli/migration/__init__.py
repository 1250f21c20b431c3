"""From a mapping to a plan, and from the plan to records or exported programs."""
