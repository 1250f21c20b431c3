"""Fitting each part of a model."""
