"""Compiles the core's plain Python objects with numba."""
