"""Whole runs of the games. Only the host plays them, so no board gets this package."""
