"""Checks that a user's rule gives the same run on every runtime."""
