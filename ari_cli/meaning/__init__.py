"""What a field says about its values: their unit, their sense, their codes, and the form of their dates."""
