"""The core, compiled by numba."""
