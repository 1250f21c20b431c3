"""At map time: the conversion that a match needs, and the doubts about it."""
