"""The language of computed rows, and the operations that `convert` shares with it."""
