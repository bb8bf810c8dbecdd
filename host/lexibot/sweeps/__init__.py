"""Sweeps: a grid of experiments, played anywhere, stored as they finish."""
