"""Training the word table."""
