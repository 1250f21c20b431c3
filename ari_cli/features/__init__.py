"""Candidate pairs and the evidence about each."""
