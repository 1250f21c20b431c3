"""Each module works back from the wanted values to the terms of one kind that could have made them."""
