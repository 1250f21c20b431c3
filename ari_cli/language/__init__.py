"""Words: splitting, spelling, the lexicon and the encoders."""
