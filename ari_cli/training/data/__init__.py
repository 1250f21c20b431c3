"""Labelled pairs: read from files, or made up."""
