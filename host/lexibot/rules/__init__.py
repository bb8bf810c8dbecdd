"""Finds, loads and checks rules, and gives them their parameters."""
