"""Plumbing that knows nothing of games or robots."""
