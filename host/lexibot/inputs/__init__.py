"""Turns what a user gave into an experiment."""
