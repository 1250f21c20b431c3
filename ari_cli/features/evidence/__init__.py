"""One module for each kind of evidence about a pair."""
