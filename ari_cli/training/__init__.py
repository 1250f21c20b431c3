"""Data layers, synthetic pairs, losses and fitting."""
