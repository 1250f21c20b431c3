"""What `map` proposes besides plain matches: slots, parts, constants, and the differences of versions."""
